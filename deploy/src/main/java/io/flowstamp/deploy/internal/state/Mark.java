package io.flowstamp.deploy.internal.state;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.rest.ParentLock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run leaves for the next one, in the comments of a deployed group. The mark of a shared
 * service stands in the comments of the parent, since NiFi takes none for a service that is
 * enabled.
 *
 * @param origin what was deployed, by whom and where
 * @param layout the digest of the template's layout
 * @param parts the digests of each component, by the digest of its identifier
 * @param seals the {@link Seal} of each secret that was sent, by the digest of its place
 * @param agreed digests of parameters that people set to what the flow gives, too
 * @param owed the REST paths of what is to run and has not been seen running again
 * @param ran whether it was started, so that an invalid component is a fault
 */
public record Mark(
    Origin origin,
    String layout,
    Map<String, Part> parts,
    Map<String, String> seals,
    Set<String> agreed,
    Set<String> owed,
    boolean ran) {
  private static final String SERVICE = "service";
  private static final Splitter ITEMS = Splitter.on(',').omitEmptyStrings();

  /**
   * Whose a mark is.
   *
   * @param owner the name of the project; empty for a flow that was deployed by itself
   * @param template the name of the template's file, without its ending
   * @param name the path of the feed, such as {@code sales/orders}, or the name of the service
   * @param parent the id of the parent group
   * @param service whether it is the mark of a shared service
   */
  public record Origin(String owner, String template, String name, String parent, boolean service) {
    /** This origin for a feed of another name. */
    public Origin named(String other) {
      return new Origin(owner, template, other, parent, service);
    }
  }

  /**
   * The digests of one component; an empty one says that there was none.
   *
   * @param given as git had it
   * @param seen as the server then had it, which differs where NiFi rewrote it
   * @param next as a run that may have been killed was about to make it, after a dot for each stage
   *     on the way
   * @param prints of each of the values that were seen, or are next; empty where they are not told
   *     apart
   */
  public record Part(String given, String seen, @Nullable String next, String prints) {
    /** Neither side had it. */
    public static final Part ABSENT = new Part("", "", null, "");

    private static Part read(String text) {
      List<String> halves = Splitter.on('~').splitToList(text);
      List<String> digests = Splitter.on(':').splitToList(halves.get(0));
      return new Part(
          digests.get(0),
          digests.get(digests.size() > 1 ? 1 : 0),
          Iterables.get(digests, 2, null),
          halves.size() > 1 ? halves.get(1) : "");
    }

    /** This part while a run makes it the other one, by way of these stages. */
    public Part becoming(Part after, List<String> stages) {
      List<String> all = new ArrayList<>(stages);
      all.add(after.seen);
      return new Part(given, seen, String.join(".", all), prints + after.prints);
    }

    /** This part without what a run was about to make of it. */
    public Part settled() {
      return new Part(given, seen, null, prints);
    }

    /** Whether Flowstamp left the component like this. */
    public boolean accepts(String live) {
      return live.equals(seen)
          || (next != null && Splitter.on('.').splitToList(next).contains(live));
    }

    @Override
    public String toString() {
      String digests =
          next != null
              ? String.join(":", given, seen, next)
              : given.equals(seen) ? given : given + ":" + seen;
      return prints.isEmpty() ? digests : digests + "~" + prints;
    }
  }

  /** Copies the collections. */
  public Mark {
    parts = ImmutableSortedMap.copyOf(parts);
    seals = ImmutableSortedMap.copyOf(seals);
    agreed = ImmutableSortedSet.copyOf(agreed);
    owed = ImmutableSortedSet.copyOf(owed);
  }

  /** A mark that knows of nothing. */
  public static Mark blank(Origin origin) {
    return new Mark(origin, "", Map.of(), Map.of(), Set.of(), Set.of(), false);
  }

  /** The mark of a group, in its comments. */
  public static Optional<Mark> in(String comments) {
    return all(comments).filter(mark -> !mark.origin.service()).findFirst();
  }

  /** The marks of the shared services, in the comments of their parent. */
  public static List<Mark> ofServices(String comments) {
    return all(comments).filter(mark -> mark.origin.service()).toList();
  }

  /**
   * Whether a later release of Flowstamp has marked this text, in a way that this one cannot read.
   */
  public static boolean isNewer(String comments) {
    return !MarkText.read(comments).stream().allMatch(MarkText::isKnownVersion);
  }

  /** The people's own part of a text. */
  public static String without(String text) {
    return text.contains("[flowstamp")
        ? ParentLock.withoutClaim(MarkText.without(text, fields -> true))
        : text;
  }

  private static Stream<Mark> all(String comments) {
    return MarkText.read(comments).stream().filter(MarkText::isKnownVersion).map(Mark::read);
  }

  private static Mark read(Map<String, String> fields) {
    UnaryOperator<String> field = name -> fields.getOrDefault(name, "");
    boolean service = fields.containsKey(SERVICE);
    return new Mark(
        new Origin(
            field.apply("owner"),
            field.apply("template"),
            field.apply(service ? SERVICE : "feed"),
            field.apply("parent"),
            service),
        field.apply("layout"),
        Maps.transformValues(keyed(field.apply("parts")), Part::read),
        keyed(field.apply("seals")),
        ImmutableSet.copyOf(ITEMS.split(field.apply("agreed"))),
        restPaths(field.apply("owed")),
        fields.containsKey("ran"));
  }

  /** Whoever may edit comments must not be able to aim this user's requests elsewhere. */
  static Set<String> restPaths(String list) {
    return ITEMS.splitToStream(list).filter(it -> it.matches("[a-z-]+/[\\w-]+")).collect(toSet());
  }

  private static Map<String, String> keyed(String list) {
    Map<String, String> items = new HashMap<>();
    for (String item : ITEMS.split(list)) {
      String[] halves = item.split(":", 2);
      items.put(halves[0], halves.length > 1 ? halves[1] : "");
    }
    return items;
  }

  /** The comments with this mark in place of the earlier one. */
  public String onto(String comments) {
    Joiner.MapJoiner keyed = Joiner.on(',').withKeyValueSeparator(':');
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put(origin.service() ? SERVICE : "feed", origin.name());
    fields.put("template", origin.template());
    fields.put("owner", origin.owner());
    fields.put("parent", origin.parent());
    fields.put("ran", ran ? "yes" : "");
    fields.put("layout", layout);
    fields.put("parts", keyed.join(parts));
    fields.put("seals", keyed.join(seals));
    fields.put("agreed", String.join(",", agreed));
    fields.put("owed", String.join(",", owed));
    return MarkText.append(removedFrom(comments), fields);
  }

  /** The comments without the mark of this group or service. Other marks stay. */
  public String removedFrom(String comments) {
    String service = origin.service() ? origin.name() : null;
    return MarkText.without(comments, fields -> Objects.equals(fields.get(SERVICE), service));
  }

  /** This mark with other digests and seals. */
  public Mark recording(Map<String, Part> otherParts, Map<String, String> otherSeals) {
    return new Mark(origin, layout, otherParts, otherSeals, agreed, owed, ran);
  }

  /** This mark with other components that are to run. */
  public Mark owing(Set<String> paths) {
    return new Mark(origin, layout, parts, seals, agreed, paths, ran);
  }
}
