package io.flowstamp.project;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.ProjectFile.Connection;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flows of a project: found, compiled and wired, with all that went wrong on the way. */
final class Templates {
  private static final List<String> ENDINGS = List.of("json", "xml", "gz", "zip", "snapshot");

  private final Map<String, Template> forFeeds = new LinkedHashMap<>();
  private final Map<String, Template> shared = new LinkedHashMap<>();
  private final List<Problem> problems = new ArrayList<>();
  private Optional<Template> services = Optional.empty();

  private Templates() {}

  static Templates compile(ProjectFile project, FeedTemplate.Builder builder) {
    Templates all = new Templates();
    FeedTemplate.Builder sharing = builder.with(Option.SHARED);
    all.services = project.services().flatMap(file -> all.compile(file, sharing));
    for (Path root : project.flows()) {
      for (Path file : all.filesOf(root)) {
        if (!project.services().equals(Optional.of(file))) {
          all.compile(file, file.startsWith(root.resolve(Member.SHARED)) ? sharing : builder)
              .ifPresent(all::add);
        }
      }
    }
    // A flow that could not be read would be reported once more, as unknown.
    if (all.problems.isEmpty()) {
      project.connections().forEach(all::connect);
    }
    return all;
  }

  private List<Path> filesOf(Path root) {
    try {
      return Folders.expand(List.of(root), ENDINGS);
    } catch (FlowstampException e) {
      problems.addAll(e.problems());
      return List.of();
    }
  }

  private Optional<Template> compile(Path file, FeedTemplate.Builder builder) {
    try {
      return Optional.of(Template.of(file, builder.compile(file)));
    } catch (FlowstampException e) {
      problems.addAll(e.problems());
      return Optional.empty();
    }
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

  private void connect(Connection connection) {
    SharedLink link = connection.link();
    Optional<Template> from = find(forFeeds, "template", connection.template(), connection);
    Optional<Template> to = find(shared, "shared flow", link.sharedFlow(), connection);
    if (from.isPresent() && to.isPresent()) {
      Template template = from.get();
      List<SharedLink> links = new ArrayList<>(template.links());
      links.add(new SharedLink(link.outputPort(), to.get().name(), link.inputPort()));
      forFeeds.put(
          Spelling.of(template.name()),
          new Template(template.name(), template.file(), template.compiled(), links));
    }
  }

  private Optional<Template> find(
      Map<String, Template> among, String sort, String name, Connection connection) {
    Template found = among.get(Spelling.of(name));
    if (found == null) {
      String offer = Nearest.offer(name, among.values().stream().map(Template::name).toList());
      problems.add(
          Problem.of(
              Kind.MALFORMED_INPUT,
              connection.origin(),
              "there is no " + sort + " " + name + offer));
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

  List<Problem> problems() {
    return problems;
  }
}
