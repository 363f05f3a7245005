package io.flowstamp.project.internal.check;

import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Lineage;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.internal.DroppedCharacters;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A stamped flow read whole, with what NiFi would refuse in it, or take and get wrong. */
final class SentFlow {
  private static final Set<Sort> OF_EMPTY_GROUP =
      Set.of(Sort.INPUT_PORT, Sort.OUTPUT_PORT, Sort.LABEL);

  private final FlowDefinition flow;
  private final Lineage origins;
  private final List<Problem> refusals = new ArrayList<>();
  private final Set<Problem> invalid = new LinkedHashSet<>();

  private SentFlow(Lineage origins) {
    this.flow = origins.stamped();
    this.origins = origins;
  }

  static SentFlow of(StampedFlow stamped) {
    SentFlow sent =
        new SentFlow(Lineage.of(FlowDefinition.of(stamped.template()), stamped.bytes()));
    for (Element element : sent.flow.top().tree()) {
      sent.droppedCharacters(element, stamped);
      if (element.sort() == Sort.GROUP) {
        sent.group(element);
      } else if (element.sort() == Sort.CONNECTION) {
        sent.ends(element);
      }
    }
    stamped.resolution().outcomes().stream().filter(Change::isSecret).forEach(sent::exposure);
    Relationships.loose(sent.flow).asMap().forEach(sent::loose);
    return sent;
  }

  FlowDefinition definition() {
    return flow;
  }

  List<Problem> refusals() {
    return refusals;
  }

  List<Problem> invalid() {
    return List.copyOf(invalid);
  }

  /** A problem at the template's element, which is the same for all its feeds. */
  Problem at(Element element, Kind kind, String message) {
    Optional<Element> origin = origins.of(element);
    String place = origin.map(origins.template()::label).orElseGet(() -> flow.label(element));
    return Problem.of(kind, place, message)
        .from(origin.orElse(origins.template().top()).location());
  }

  private void droppedCharacters(Element element, StampedFlow stamped) {
    element.properties().forEach((key, value) -> dropped(element, key, value, stamped));
    for (String field : List.of("name", "comments", "annotationData")) {
      dropped(element, "@" + field, element.text(field), stamped);
    }
  }

  private void dropped(Element element, String key, String value, StampedFlow stamped) {
    int character = DroppedCharacters.firstIn(value);
    if (character < 0) {
      return;
    }
    Optional<Change> cause = stamped.cause(element.identifier(), key);
    boolean secret =
        element.descriptor(key).sensitive() || cause.filter(Change::isSecret).isPresent();
    String message =
        "NiFi would drop %s from it without a word%s"
            .formatted(
                secret ? "a control character" : "the character U+%04X".formatted(character),
                key.startsWith("@")
                    ? ""
                    : "; a parameter keeps it, so defer the key, as in $${config.key}");
    Problem problem = at(element, Kind.UNWRITABLE_TEXT, message);
    refusals.add(
        Problem.of(problem.kind(), problem.place() + " / " + key, message)
            .from(cause.map(it -> it.source().origin()).orElse(problem.origin())));
  }

  private void group(Element group) {
    boolean versioned = group.json().get("versionedFlowCoordinates").isContainer();
    if (versioned && group.children().isEmpty() && !group.equals(flow.top())) {
      refuse(
          group,
          "the file only names this versioned flow, and it would be deployed empty; download the flow with its contents, or put that one into flows/parts");
    }
    Set<List<?>> ports = new HashSet<>();
    for (Element child : group.children()) {
      boolean port = child.sort() == Sort.INPUT_PORT || child.sort() == Sort.OUTPUT_PORT;
      if (port && !ports.add(List.of(child.sort(), child.name()))) {
        refuse(child, "NiFi takes no two ports of one name in a group; rename one");
      }
    }
  }

  private void ends(Element connection) {
    for (String end : List.of("source", "destination")) {
      Optional<Element> found =
          end.equals("source") ? flow.source(connection) : flow.destination(connection);
      found.filter(it -> !it.isDisabled()).flatMap(flow::parent).ifPresent(this::emptiness);
      // NiFi asks the other server for the ports of a remote group.
      if (found.isEmpty() && !connection.json().get(end).get("type").text().startsWith("REMOTE")) {
        refuse(connection, "its " + end + " is not in the flow; remove the connection, or mend it");
      }
    }
  }

  /** A group whose part is not found keeps only its ports, which NiFi cannot start. */
  private void emptiness(Element group) {
    if (group.sort() == Sort.GROUP
        && group.children().stream().allMatch(it -> OF_EMPTY_GROUP.contains(it.sort()))) {
      invalid.add(
          at(
              group,
              Kind.NOT_STARTED,
              "this group is connected, but empty; if it stands for a part, put a flow of its name into flows/parts"));
    }
  }

  private void exposure(Change change) {
    Component owner = change.component();
    ComponentType type = flow.target().type(owner.type()).orElse(null);
    String value = change.after();
    if (type == null
        || !(change.isEffective() || change.isWithheld())
        || (value != null && (value.isEmpty() || value.contains("#{")))) {
      return;
    }
    Descriptor declared = type.properties().get(change.key());
    for (Element element : flow.elements()) {
      if (element.identifier().equals(owner.id())
          && !(declared != null ? declared.sensitive() : hidesDynamic(element, change.key()))) {
        String message =
            "the value is a secret, and the server does not say that it would hide this property; if it is"
                + " no secret, list the property's name and the keys that it reads in flowstamp.not-secrets";
        refusals.add(
            Problem.of(Kind.SECRET_LEAK, change.place(), message).from(change.source().origin()));
      }
    }
  }

  private boolean hidesDynamic(Element element, String key) {
    return flow.target().allowsSensitiveDynamic(element.type())
        || element.json().get("propertyDescriptors").get(key).get("sensitive").is(true);
  }

  private void loose(Element processor, Iterable<String> relationships) {
    if (!processor.isDisabled()) {
      String names = "\"" + String.join("\", \"", relationships) + "\"";
      invalid.add(
          at(
              processor,
              Kind.NOT_STARTED,
              "it cannot run while nothing takes its relationship "
                  + names
                  + "; connect or terminate that"));
    }
  }

  /** What keeps it from being the flow of the shared services, which go by their names. */
  List<Problem> asSharedServices() {
    Set<String> names = new HashSet<>();
    List<Element> own = flow.top().children(Sort.SERVICE);
    String message = "a shared service must stand in the top group, and have a name of its own";
    return flow.all(Sort.SERVICE).stream()
        .filter(it -> !own.contains(it) || !names.add(it.name()))
        .map(it -> at(it, Kind.DEPLOY_REFUSED, message))
        .toList();
  }

  private void refuse(Element element, String message) {
    refusals.add(at(element, Kind.DEPLOY_REFUSED, message));
  }
}
