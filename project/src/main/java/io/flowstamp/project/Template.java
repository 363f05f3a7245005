package io.flowstamp.project;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.internal.files.TemplateFile;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.flow.Component;
import java.nio.file.Path;
import java.util.List;

/**
 * One flow of a project, compiled for an environment.
 *
 * @param name that of its file, without the ending
 * @param file where it was read
 * @param compiled what stamps it
 * @param links how its output ports lead to shared flows
 */
public record Template(String name, Path file, FeedTemplate compiled, List<SharedLink> links) {
  /**
   * Copies the links.
   *
   * @hidden
   */
  public Template {
    links = List.copyOf(links);
  }

  /**
   * How its output ports lead to shared flows.
   *
   * @hidden
   */
  @Override
  public List<SharedLink> links() {
    return links;
  }

  /**
   * The names of the controller services that it holds.
   *
   * @hidden
   */
  public List<String> serviceNames() {
    return compiled.flow().components().stream()
        .filter(component -> component.role() == Component.Role.SERVICE)
        .map(Component::name)
        .toList();
  }

  static Template of(FeedTemplate compiled) {
    TemplateFile file = TemplateFile.of(compiled.flow().file(), compiled.isArchive());
    return new Template(file.stem(), Path.of(file.path()), compiled, compiled.links());
  }
}
