package io.flowstamp.project;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.ProjectFile.Connection;
import io.flowstamp.project.internal.Delivery;
import io.flowstamp.project.internal.FlowFiles;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The flows of a project: found, compiled and wired, with all that went wrong on the way. */
final class Templates {
  private final Map<String, Template> forFeeds = new LinkedHashMap<>();
  private final Map<String, Template> shared = new LinkedHashMap<>();
  private final Map<Path, Element> tops = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private Optional<Template> services = Optional.empty();
  private boolean allRead = true;

  private final Delivery delivery;

  private Templates(Delivery delivery) {
    this.delivery = delivery;
  }

  static Templates compile(ProjectFile project, FeedTemplate.Builder plain, Delivery delivery) {
    Templates all = new Templates(delivery);
    all.services =
        project.services().flatMap(file -> all.compile(file, plain.with(Option.SHARED), false));
    all.services.ifPresent(all::requireOnlyServices);
    List<Path> parts = project.parts();
    FeedTemplate.Builder builder =
        plain
            .below(all.services.map(Template::serviceNames).orElse(List.of()))
            .parts(PartFiles.in(parts));
    FeedTemplate.Builder sharing = builder.with(Option.SHARED);
    for (Path root : project.flows()) {
      for (Path file : all.filesOf(root)) {
        if (!project.services().equals(Optional.of(file))
            && parts.stream().noneMatch(folder -> PartFiles.isIn(folder, file))) {
          boolean shared = file.startsWith(root.resolve(Member.SHARED));
          // Only where feeds name their templates does it show if one has been written over.
          boolean mayBeOther = !shared && !file.equals(root) && !project.feeds().isEmpty();
          all.compile(file, shared ? sharing : builder, mayBeOther).ifPresent(all::add);
        }
      }
    }
    all.requireOneCopyOfEachCarriedFlow();
    // A flow that could not be read would be reported once more, as unknown.
    if (all.allRead) {
      project.connections().forEach(all::connect);
    }
    return all;
  }

  private List<Path> filesOf(Path root) {
    try {
      return FlowFiles.among(List.of(root));
    } catch (FlowstampException e) {
      unread(e);
      return List.of();
    }
  }

  private Optional<Template> compile(Path file, FeedTemplate.Builder builder, boolean mayBeOther) {
    try {
      return Optional.of(Template.of(delivery.compile(builder, file)));
    } catch (FlowstampException e) {
      if (!mayBeOther || !Flow.isPlainlyNone(e)) {
        unread(e);
      }
      return Optional.empty();
    }
  }

  private void unread(FlowstampException refusal) {
    allRead = false;
    problems.addAll(refusal.problems());
  }

  private void add(Template template) {
    Template twin =
        (template.compiled().isShared() ? shared : forFeeds)
            .putIfAbsent(Spelling.of(template.name()), template);
    if (twin != null) {
      problems.add(
          Problem.of(
              Kind.UNUSABLE_NAME,
              Location.of(template.file().toString()),
              "a flow is named as its file, and " + twin.file() + " has this name; rename one"));
    }
  }

  // Each Kylo archive brings its shared flows along, and only one copy can be deployed.
  private void requireOneCopyOfEachCarriedFlow() {
    Map<String, Flow> first = new HashMap<>();
    for (Template archive : forFeeds.values()) {
      for (StampedFlow carried : archive.compiled().sharedFlows()) {
        Flow copy = carried.template();
        Flow other = first.putIfAbsent(carried.name(), copy);
        Template own = shared.get(Spelling.of(carried.name()));
        if (other != null
            && (own == null || !own.name().equals(carried.name()))
            && !FlowDiff.of(FlowDefinition.of(other), FlowDefinition.of(copy))
                .changes()
                .isEmpty()) {
          refuse(
              Location.of(copy.file()),
              "%s holds another version of this shared flow; save the right one as shared/%s.xml"
                  .formatted(other.file(), carried.name()));
        }
      }
    }
  }

  private void connect(Connection connection) {
    SharedLink link = connection.link();
    Optional<Template> from = find(forFeeds, "template", connection.template(), connection);
    Optional<Template> to = find(shared, "shared flow", link.sharedFlow(), connection);
    from.ifPresent(it -> requirePort(it, Sort.OUTPUT_PORT, link.outputPort(), connection));
    to.ifPresent(it -> requirePort(it, Sort.INPUT_PORT, link.inputPort(), connection));
    if (from.isPresent() && to.isPresent()) {
      Template template = from.get();
      List<SharedLink> links = new ArrayList<>(template.links());
      links.add(new SharedLink(link.outputPort(), to.get().name(), link.inputPort()));
      forFeeds.put(
          Spelling.of(template.name()),
          new Template(template.name(), template.file(), template.compiled(), links));
    }
  }

  private void requirePort(Template template, Sort sort, String name, Connection connection) {
    List<String> ports = top(template).children(sort).stream().map(Element::name).toList();
    if (name.contains("${")) {
      refuse(connection.origin(), "a connected port needs a name without placeholders");
    } else if (!ports.contains(name)) {
      String offer = Nearest.offer(name, ports);
      String advice = ports.isEmpty() ? "; add one to its top group" : "; it has " + ports;
      refuse(
          connection.origin(),
          template.name() + " has no " + sort + " " + name + (offer.isEmpty() ? advice : offer));
    }
  }

  // They go into the parent itself, where a processor would stand among the categories.
  private void requireOnlyServices(Template flow) {
    Set<String> names = new HashSet<>();
    for (Element element : top(flow).children()) {
      if (element.sort() == Sort.SERVICE && !names.add(element.name())) {
        refuse(
            element.location(), "two shared services are named " + element.name() + "; rename one");
      } else if (element.sort() != Sort.SERVICE && element.sort() != Sort.LABEL) {
        refuse(
            element.location(),
            "the flow of the shared services holds only controller services; move "
                + element
                + " to a shared flow");
      }
    }
  }

  private Element top(Template template) {
    return tops.computeIfAbsent(
        template.file(), file -> FlowDefinition.of(template.compiled().flow()).top());
  }

  private void refuse(Location origin, String message) {
    problems.add(Problem.of(Kind.MALFORMED_INPUT, origin, message));
  }

  private Optional<Template> find(
      Map<String, Template> among, String sort, String name, Connection connection) {
    Template found = among.get(Spelling.of(name));
    if (found == null) {
      String offer = Nearest.offer(name, among.values().stream().map(Template::name).toList());
      refuse(connection.origin(), "there is no " + sort + " " + name + offer);
    }
    return Optional.ofNullable(found);
  }

  List<Template> forFeeds() {
    return List.copyOf(forFeeds.values());
  }

  List<Template> shared() {
    return List.copyOf(shared.values());
  }

  Optional<Template> services() {
    return services;
  }

  boolean allRead() {
    return allRead;
  }

  List<Problem> problems() {
    return problems;
  }
}
