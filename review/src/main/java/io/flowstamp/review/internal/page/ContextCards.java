package io.flowstamp.review.internal.page;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.resolve.Change;
import io.flowstamp.review.internal.page.Row.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The parameter contexts of a result. A feed has its own copy of each one that holds a value of its
 * own, and a new one on top for its deferred keys.
 */
final class ContextCards {
  private final Chapter chapter;
  private final List<Element> own = new ArrayList<>();
  private final Set<Element> copied = new HashSet<>();
  private final ListMultimap<Element, Element> byGroup = LinkedListMultimap.create();
  private final Map<String, String> deferred = new HashMap<>();

  private ContextCards(Chapter chapter) {
    this.chapter = chapter;
  }

  /** Reads them from the result, and tells the chapter of their names. */
  static ContextCards of(StampedFlow flow, Chapter chapter) {
    ContextCards contexts = new ContextCards(chapter);
    FlowDefinition template = chapter.flow();
    FlowDefinition result = result(flow);
    Map<Element, Element> cards =
        contexts.adopt(template.all(Sort.PARAMETER_CONTEXT), result.all(Sort.PARAMETER_CONTEXT));
    Pairing pairing = Pairing.of(template, result);
    for (Element group : template.all(Sort.GROUP)) {
      contexts.byGroup.putAll(
          group,
          pairing
              .after(group)
              .map(it -> result.contexts(it).stream().map(cards::get).toList())
              .orElse(template.contexts(group)));
    }
    for (Change change : flow.resolution().outcomes()) {
      change.deferred().forEach(key -> contexts.deferred.put(key.name(), change.shownValue(key)));
    }
    return contexts;
  }

  // A flow that failed has no bytes of its own to give, but its contexts are known.
  private static FlowDefinition result(StampedFlow flow) {
    Flow template = flow.template();
    String owner = flow.feed().map(Feed::categoryAndFeedName).orElse("");
    byte[] bytes = template.splicer().splice(flow.resolution(), owner).bytes();
    return FlowDefinition.parse(template.file(), bytes, template.descriptors());
  }

  /** The element whose card stands for each context of the result. New ones are written last. */
  private Map<Element, Element> adopt(List<Element> before, List<Element> after) {
    Map<Element, Element> cards = new HashMap<>();
    for (int i = 0; i < after.size(); i++) {
      Element context = after.get(i);
      if (i >= before.size()) {
        own.add(context);
        chapter.add(context);
      } else if (!context.name().equals(before.get(i).name())) {
        copied.add(before.get(i));
        chapter.rename(before.get(i), context.name());
      }
      cards.put(context, i < before.size() ? before.get(i) : context);
    }
    return cards;
  }

  /** The context of a group, then all that it inherits from. */
  List<Element> of(Element group) {
    return byGroup.get(group);
  }

  boolean isOwn(Element element) {
    return own.contains(element);
  }

  String status(Element context) {
    if (copied.contains(context)) {
      return "in place of " + Secrets.masked(context.name());
    }
    boolean overridden =
        own.stream()
            .anyMatch(it -> Iterables.any(keys(it), key -> !overriding(context, key).isEmpty()));
    return overridden ? "overridden" : "";
  }

  /** The ways to the contexts above this one that have the same parameter, and so win. */
  List<Link> overriding(Element context, String parameter) {
    return above(context)
        .filter(it -> context.keys().contains(parameter) && it.keys().contains(parameter))
        .map(it -> chapter.link("Overridden by", it).toRow(parameter))
        .toList();
  }

  private Stream<Element> above(Element context) {
    return Multimaps.asMap(byGroup).values().stream()
        .flatMap(lineage -> lineage.stream().limit(Math.max(0, lineage.indexOf(context))))
        .distinct();
  }

  /** For a group the way to its context; for a context, the ways to those that inherit from it. */
  List<Link> around(Element element) {
    return Stream.concat(
            of(element).stream().limit(1).map(it -> chapter.link("Parameter context", it)),
            above(element).map(it -> chapter.link("Inherited by", it)))
        .toList();
  }

  Remarks remarksOnOwn(Element context) {
    List<Row> rows = new ArrayList<>();
    for (String name : keys(context)) {
      Shown value = Shown.of("Value", "after", deferred.get(name), List.of());
      rows.add(Row.plain(Descriptor.named(name), value).with(overridden(context, name)));
    }
    List<Link> links = new ArrayList<>(around(context));
    below(context).forEach(it -> links.add(chapter.link("Inherits from", it)));
    return new Remarks(
        rows.isEmpty() ? "on the server" : "the feed's own",
        false,
        List.of(),
        rows,
        List.of(),
        links);
  }

  private List<Link> overridden(Element context, String parameter) {
    return below(context)
        .filter(it -> it.keys().contains(parameter))
        .map(it -> chapter.link("Overrides", it).toRow(parameter))
        .toList();
  }

  private Stream<Element> below(Element context) {
    return byGroup.values().stream().distinct().filter(it -> above(it).anyMatch(context::equals));
  }

  private static List<String> keys(Element context) {
    return Lists.transform(Objects.requireNonNull(context.component()).properties(), Property::key);
  }
}
