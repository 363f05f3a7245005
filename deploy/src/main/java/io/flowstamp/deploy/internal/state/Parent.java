package io.flowstamp.deploy.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.names.NifiIds;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.List;
import java.util.stream.Stream;

/**
 * The group that a run deploys below, or the way to where it is yet to be made.
 *
 * @param id that of the parent, or of the nearest group above it that exists
 * @param name the parent's own name
 * @param missing the names of the groups that are still to be made, down to the parent
 */
public record Parent(String id, String name, List<String> missing) {

  /**
   * Finds the group with this id, or at this path of names from the top of the canvas. The user
   * needs no right to the groups on the way.
   *
   * @param mayBeAbsent whether a path may lead to a group that does not exist yet
   */
  public static Parent find(NifiApi api, String where, boolean mayBeAbsent) {
    boolean byId = where.equals("root") || NifiIds.isId(where);
    JsonNode top = api.canvas(byId ? where : "root");
    List<String> names = byId ? List.of() : Splitter.on('/').omitEmptyStrings().splitToList(where);
    if (!names.isEmpty()
        && names.get(0).equals(nameOf(top))
        && named(top, names.get(0)).isEmpty()) {
      names = names.subList(1, names.size());
    }
    Parent parent = descend(api, top, names);
    if (!parent.exists() && !mayBeAbsent) {
      JsonNode nearest = api.canvas(parent.id());
      String name = parent.missing().get(0);
      List<String> others = groups(nearest).map(it -> it.at("/component/name").asText()).toList();
      throw refusal(nearest, "has no group \"" + name + "\"" + Nearest.offer(name, others));
    }
    return parent;
  }

  /** Whether the server has it. */
  public boolean exists() {
    return missing.isEmpty();
  }

  private static Parent descend(NifiApi api, JsonNode group, List<String> names) {
    if (names.isEmpty()) {
      return new Parent(RestJson.text(group, "id"), nameOf(group), names);
    }
    List<String> further = names.subList(1, names.size());
    List<JsonNode> named = named(group, names.get(0));
    if (named.size() == 1) {
      return descend(api, api.canvas(RestJson.text(named.get(0), "id")), further);
    }
    // NiFi keeps the name of a group from those who may not view it, but not what lies within.
    List<Parent> beyond =
        groups(group)
            .filter(it -> named.isEmpty() && !further.isEmpty() && !Entities.isReadable(it))
            .map(it -> descend(api, api.canvas(RestJson.text(it, "id")), further))
            .filter(Parent::exists)
            .toList();
    if (named.size() + beyond.size() > 1) {
      throw refusal(
          group,
          "holds %d groups that may be \"%s\"; rename all but one, or give the parent's id"
              .formatted(named.size() + beyond.size(), names.get(0)));
    }
    return beyond.isEmpty()
        ? new Parent(RestJson.text(group, "id"), LiveGroup.last(names), names)
        : beyond.get(0);
  }

  private static Stream<JsonNode> groups(JsonNode group) {
    return group.at("/flow/processGroups").valueStream();
  }

  private static List<JsonNode> named(JsonNode group, String name) {
    return groups(group).filter(it -> it.at("/component/name").asText().equals(name)).toList();
  }

  private static String nameOf(JsonNode group) {
    return group.at("/breadcrumb/breadcrumb/name").asText(RestJson.text(group, "id"));
  }

  private static FlowstampException refusal(JsonNode group, String message) {
    return new FlowstampException(Kind.DEPLOY_REFUSED, "group \"" + nameOf(group) + "\"", message);
  }
}
