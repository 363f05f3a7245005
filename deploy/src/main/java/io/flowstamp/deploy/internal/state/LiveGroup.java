package io.flowstamp.deploy.internal.state;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.record.ParentRecord.Label;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.FlowstampException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A process group at or below the parent, as it was read. Equal only to itself. */
public final class LiveGroup {
  /** A port that stands directly in a group. */
  public record Port(Sort sort, String id, String name) {
    /** How requests name it. */
    public ComponentRef ref() {
      return new ComponentRef(sort, id);
    }
  }

  /**
   * A connection that is drawn directly in a group.
   *
   * @param from the id of its source
   * @param to the id of its destination
   */
  public record Wire(String id, String name, String from, String to) {
    /** Reads its entity. */
    public static Wire of(Entity entity) {
      return new Wire(entity.id(), entity.name(), entity.from(), entity.to());
    }
  }

  /**
   * What a group holds.
   *
   * @param hidden how many groups in it this user may not view
   * @param context the name of its parameter context; empty if it has none
   */
  public record Contents(
      List<LiveGroup> groups, List<Port> ports, List<Wire> wires, int hidden, String context) {}

  /** The comments of a group that holds new feeds only on their way to their category. */
  public static final String STAGING = "[flowstamp-staging]";

  /** How the names of the groups start in which tests run. Nothing else is to see them. */
  public static final String TEST = "flowstamp test ";

  private final String id;
  private final List<String> path;
  private final String comments;
  private final Contents contents;
  private final Supplier<FlowDefinition> definition;
  private final Records records;
  private final Supplier<Optional<Origin>> origin;

  LiveGroup(
      String id,
      List<String> path,
      String comments,
      Contents contents,
      Records records,
      Supplier<FlowDefinition> definition) {
    this.id = id;
    this.path = path;
    this.comments = comments;
    this.contents = contents;
    this.definition = Suppliers.memoize(definition::get);
    this.records = records;
    this.origin = Suppliers.memoize(() -> records.originOf(id, comments));
  }

  /** One of the groups of a download, at this path below the parent and within these records. */
  static LiveGroup of(FlowDefinition download, Element group, List<String> path, Records above) {
    Records records =
        above.and(
            group.instanceId(),
            group.children(Sort.LABEL).stream()
                .map(it -> new Label(it.instanceId(), it.json().get("style")))
                .toList());
    List<LiveGroup> groups = new ArrayList<>();
    List<Port> ports = new ArrayList<>();
    List<Wire> wires = new ArrayList<>();
    for (Element it : group.children()) {
      switch (it.sort()) {
        case GROUP -> {
          if (!it.name().startsWith(TEST)) {
            groups.add(of(download, it, below(path, it.name()), records));
          }
        }
        case INPUT_PORT, OUTPUT_PORT -> ports.add(new Port(it.sort(), it.instanceId(), it.name()));
        case CONNECTION ->
            wires.add(
                new Wire(it.instanceId(), it.name(), end(it, "source"), end(it, "destination")));
        default -> {}
      }
    }
    return new LiveGroup(
        group.instanceId(),
        path,
        group.text("comments"),
        new Contents(groups, ports, wires, 0, group.text(Format.CONTEXT)),
        records,
        () -> download.within(group));
  }

  private static String end(Element connection, String which) {
    return connection.json().get(which).get("instanceIdentifier").text();
  }

  /** A path with one more name. */
  public static List<String> below(List<String> path, String name) {
    return ImmutableList.<String>builder().addAll(path).add(name).build();
  }

  /** A path without its last name. */
  public static List<String> above(List<String> path) {
    return path.subList(0, path.size() - 1);
  }

  /** The last name of a path. */
  public static String last(List<String> path) {
    return path.get(path.size() - 1);
  }

  /** Its id on the server. */
  public String id() {
    return id;
  }

  /** The names from the parent, which is left out, down to its own. */
  public List<String> path() {
    return path;
  }

  /** Its comments, with any marks. */
  public String comments() {
    return comments;
  }

  /** What stands directly in it. */
  public Contents contents() {
    return contents;
  }

  /**
   * Whose it is, by the record or else by its comments. 0.1.0 did not tell, and a copy is nobody's.
   */
  public Optional<Origin> origin() {
    return origin.get();
  }

  /** The record of what was deployed below it. */
  public ParentRecord record() {
    return records.of(id);
  }

  /** Whether any release of Flowstamp has deployed it. */
  public boolean isDeployed() {
    return origin().isPresent()
        || Marks.own(comments).filter(it -> it.version() == 1 || it.isNewer()).isPresent();
  }

  /**
   * All that it holds, as NiFi exports it.
   *
   * @throws FlowstampException if the user may not view all of it, or it is too large
   */
  public FlowDefinition definition() {
    return definition.get();
  }

  /** Whether it could be downloaded, and so has a {@link #definition}. */
  public boolean isWhole() {
    try {
      definition();
      return true;
    } catch (FlowstampException e) {
      return false;
    }
  }

  /** Whether a killed run left it behind. Nothing in it has ever run. */
  public boolean isStaging() {
    return comments.equals(STAGING);
  }

  /** This group and all within it, outer ones first. */
  public Stream<LiveGroup> tree() {
    return Stream.concat(Stream.of(this), contents.groups().stream().flatMap(LiveGroup::tree));
  }

  /** Its path as people write it. */
  @Override
  public String toString() {
    return String.join("/", path);
  }
}
