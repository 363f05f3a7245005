package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The revisions of the components that plans edit. A download tells none, so they are read just
 * before it: whatever is edited after that has a later one, and NiFi refuses to overwrite it.
 */
public final class Revisions {
  private final Map<String, Long> seen = new ConcurrentHashMap<>();

  private Revisions() {}

  /** Reads those that these earlier plans would need. */
  public static Revisions read(Rest rest, List<FlowPlan> plans) {
    Revisions revisions = new Revisions();
    revisions.renew(rest, plans);
    return revisions;
  }

  /** Reads them again, as is due after a replace, which raises those of all that it touches. */
  void renew(Rest rest, List<FlowPlan> plans) {
    List<String> paths = plans.stream().flatMap(Revisions::guarded).distinct().toList();
    ComponentDetails.of(rest, paths)
        .forEach((path, entity) -> seen.put(path, Entities.version(entity)));
  }

  /** The parent's own revision rises with each renewal of the lock, so it can guard nothing. */
  private static Stream<String> guarded(FlowPlan plan) {
    return plan.steps(Edit.class).stream()
        .filter(it -> it.sort() != Sort.GROUP || plan.subject().role() != Role.SERVICE)
        .map(Edit::path);
  }

  /** Refuses a plan that edits a component whose revision was not read before the download. */
  void require(FlowPlan plan) {
    if (!guarded(plan).allMatch(seen::containsKey)) {
      throw new Outdated("the group");
    }
  }

  /** Refuses a component that somebody else has changed since it was planned for. */
  void check(String path, JsonNode entity) {
    long version = Entities.version(entity);
    if (seen.getOrDefault(path, version) != version) {
      throw new Outdated("\"" + entity.at("/component/name").asText() + "\"");
    }
  }

  /** The version that the plan saw, or that this run's own requests have made of it. */
  Optional<Long> of(String path) {
    return Optional.ofNullable(seen.get(path));
  }

  /** Takes note of a request of this run's, which was sent with that version. */
  void follow(String path, long before, JsonNode answer) {
    seen.replace(path, before, Entities.version(answer));
  }

  /** For a component whose revision NiFi has raised for this run without telling. */
  void forget(String path) {
    seen.remove(path);
  }
}
