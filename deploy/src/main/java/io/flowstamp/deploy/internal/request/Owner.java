package io.flowstamp.deploy.internal.request;

import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.project.Environment;
import java.util.List;

/**
 * The project and environment that a run is for, each with its earlier names.
 *
 * @param project empty for one flow by itself
 */
public record Owner(
    String project,
    List<String> formerProjects,
    String environment,
    List<String> formerEnvironments) {
  /** That of a flow by itself. */
  public static final Owner NONE = new Owner("", List.of(), "", List.of());

  /** That of a project's runs. */
  public static Owner of(Environment environment) {
    return new Owner(
        environment.project().name(),
        environment.project().formerly(),
        environment.name(),
        environment.formerly());
  }

  /** Whether a name is, or was, that of the project. */
  public boolean isProject(String name) {
    return project.equals(name) || formerProjects.contains(name);
  }

  /** Whether an entry is known to be of this project and this environment. */
  public boolean deployed(Entry entry) {
    return isProject(entry.origin().owner()) && isEnvironment(entry.provenance().environment());
  }

  /** Whether an entry is known to be of this project and another environment. */
  public boolean isOfOtherEnvironment(Entry entry) {
    String name = entry.provenance().environment();
    return !project.isEmpty()
        && isProject(entry.origin().owner())
        && !name.isEmpty()
        && !isEnvironment(name);
  }

  private boolean isEnvironment(String name) {
    return !name.isEmpty() && (environment.equals(name) || formerEnvironments.contains(name));
  }
}
