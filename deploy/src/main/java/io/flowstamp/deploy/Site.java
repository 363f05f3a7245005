package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.Component.Sort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The server and the parent group as one run knows them. Paths are group names below the parent.
 */
final class Site {
  /** The group that holds the shared flows. */
  static final String SHARED = "shared";

  final Rest rest;
  final boolean confidential;
  final Catalog catalog;
  final ServerContexts contexts;
  final Seal seal;
  final Activity activity;
  private final Group parent;
  private final Map<String, List<JsonNode>> services = new HashMap<>();

  Site(NifiServer server, String parent) {
    rest = new Rest(server.connect());
    confidential = rest.api().confidential();
    catalog = new Catalog(rest);
    contexts = new ServerContexts(rest);
    seal = new Seal(contexts);
    activity = new Activity(rest);
    this.parent = Group.at(rest, parent);
  }

  static List<String> above(List<String> path) {
    return path.subList(0, path.size() - 1);
  }

  static String last(List<String> path) {
    return path.get(path.size() - 1);
  }

  Group parent() {
    return parent;
  }

  Optional<Group> find(List<String> path) {
    if (path.isEmpty()) {
      return Optional.of(parent);
    }
    Optional<Group> holder = find(above(path));
    if (path.size() > 1 && holder.flatMap(Group::mark).isPresent()) {
      throw holder
          .get()
          .refusal("is a deployed flow, so it cannot hold others; rename one of them");
    }
    return holder.flatMap(group -> group.child(last(path)));
  }

  /** The group at this path, made if need be. */
  Group folder(List<String> path) {
    return path.isEmpty() ? parent : folder(above(path)).folder(last(path));
  }

  /** The entities of the services that a flow at this path can use but does not hold. */
  List<JsonNode> servicesAbove(List<String> path) {
    Group nearest = find(above(path)).orElse(parent);
    return services.computeIfAbsent(
        nearest.path(),
        group ->
            rest.get("flow/" + group + "/controller-services")
                .path(Sort.SERVICE.list)
                .valueStream()
                .toList());
  }

  Definition download(Group group) {
    return new Definition(rest.get(group.path() + "/download"), catalog.descriptors(), Set.of());
  }
}
