package io.flowstamp.adopt.internal.extract;

import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a project is to be made of.
 *
 * @param name that of the project
 * @param folder where it is to be written
 * @param profiles one for each copy, if the copies are environments; else none
 * @param server where the copies run, if the project is to take them over
 */
public record ExtractRequest(
    String name, Path folder, List<Copy> copies, List<String> profiles, Optional<Server> server) {
  /**
   * A server with running copies.
   *
   * @param parent the id or path of the group that was read; empty for the top
   * @param secrets the id of the component and the key of each sensitive property that is set
   */
  public record Server(
      String url,
      String parent,
      Optional<Path> ca,
      Descriptors descriptors,
      Set<List<String>> secrets) {}

  ExtractRequest with(List<Copy> others) {
    return new ExtractRequest(name, folder, others, profiles, server);
  }

  /** Whether the copies are feeds, and not environments. */
  boolean ofFeeds() {
    return profiles.isEmpty();
  }

  /**
   * The groups from the top of the download down to the project's parent. A feed stands at most two
   * groups below that, so the parent goes as deep as keeps the copies where they are.
   */
  List<Element> home() {
    List<Element> common = copies.get(0).ancestors();
    int deepest = 0;
    for (Copy copy : copies) {
      List<Element> own = copy.ancestors();
      deepest = Math.max(deepest, own.size());
      int same = 0;
      while (same < Math.min(own.size(), common.size()) && own.get(same).equals(common.get(same))) {
        same++;
      }
      common = common.subList(0, same);
    }
    return common.subList(0, Math.min(common.size(), Math.max(1, deepest - 1)));
  }

  /** The path of the last of some nested groups below the first, if names tell which is meant. */
  static Optional<String> pathBelow(List<Element> groups) {
    List<String> names = new ArrayList<>();
    for (int i = 1; i < groups.size(); i++) {
      String name = groups.get(i).name();
      long namesakes =
          groups.get(i - 1).children(Sort.GROUP).stream()
              .filter(it -> it.name().equals(name))
              .count();
      if (namesakes > 1 || name.contains("/") || name.isEmpty() || !name.equals(name.strip())) {
        return Optional.empty();
      }
      names.add(name);
    }
    return Optional.of(String.join("/", names));
  }

  /** What the project's environment says of the server. */
  Map<String, String> environment(Server origin) {
    List<Element> home = home();
    boolean byId = home.get(0).instanceId().equals(origin.parent());
    String parent =
        home.size() == 1
            ? origin.parent()
            : pathBelow(home)
                .filter(path -> !byId)
                .map(path -> origin.parent().isEmpty() ? path : origin.parent() + "/" + path)
                .orElse(home.get(home.size() - 1).instanceId());
    Map<String, String> environment = new LinkedHashMap<>(Map.of("url", origin.url()));
    if (!parent.isEmpty()) {
      environment.put("parent", parent);
    }
    Path base = folder.toAbsolutePath().normalize();
    origin
        .ca()
        .map(it -> it.toAbsolutePath().normalize())
        .ifPresent(
            ca ->
                environment.put("ca", (ca.startsWith(base) ? base.relativize(ca) : ca).toString()));
    return environment;
  }
}
