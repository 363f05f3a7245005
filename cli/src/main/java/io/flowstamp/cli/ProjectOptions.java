package io.flowstamp.cli;

import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say which project, and which of its environments, a command works on. */
final class ProjectOptions {
  @Option(
      names = {"-e", "--environment"},
      paramLabel = "NAME",
      description = "The project's environment; needed where it has several.")
  @Nullable String name;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "The folder of flowstamp.yaml; by default this one or one above.")
  @Nullable Path folder;

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  private final Console console;
  private @Nullable Project project;

  ProjectOptions(Console console) {
    this.console = console;
  }

  /** Whether the call names a project or an environment. */
  boolean isGiven() {
    return name != null || folder != null;
  }

  /** Whether there is a project to work on, named or at hand. */
  boolean exists() {
    return folder != null || Project.locate(Path.of("")).isPresent();
  }

  /** A FLOW stands in place of a project, so these options would have no effect beside one. */
  void refuseBesideFlow() {
    require(!isGiven(), "--project and -e are for a project; leave out the FLOW, or these");
  }

  Project project() {
    if (project == null) {
      boolean takesFlow =
          spec.positionalParameters().stream().anyMatch(it -> it.paramLabel().equals("FLOW"));
      require(
          exists(),
          "there is no flowstamp.yaml in this folder or one above; "
              + (takesFlow ? "name a FLOW, " : "")
              + "pass --project DIR, or start a project with flowstamp extract");
      console.enterProject();
      project = folder == null ? Project.find(Path.of("")) : Project.load(folder);
    }
    return project;
  }

  /** The environment of {@code -e}, or else the only one. */
  Environment environment() {
    return environmentOf(project());
  }

  /** The same environment of another copy of the project. */
  Environment environmentOf(Project copy) {
    List<String> names = copy.environments().stream().map(Environment::name).toList();
    require(
        name != null || names.size() == 1,
        "the project has several environments; pass -e " + String.join(" or -e ", names));
    return withVariables(name == null ? copy.environment() : copy.environment(name));
  }

  /** The environment of {@code -e}, or else all. */
  List<Environment> environments() {
    return name == null
        ? project().environments().stream().map(this::withVariables).toList()
        : List.of(environment());
  }

  /** Another environment of the project than that of {@code -e}. */
  Environment environment(String other) {
    return withVariables(project().environment(other));
  }

  private Environment withVariables(Environment environment) {
    return environment.withConfig(
        config -> config.environment(key -> System.getProperty(key, console.environment.get(key))));
  }

  private void require(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
