package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the revisions and validation errors of many components; those of processors in one go. */
public final class ComponentDetails {
  private static final int FEW = 8;

  private ComponentDetails() {}

  /** NiFi's reasons why the components at these REST paths are invalid. */
  public static Map<String, List<String>> reasons(Rest rest, Collection<String> paths) {
    return Maps.transformValues(
        of(rest, paths),
        it ->
            it.has("runStatusDetails")
                ? RestJson.texts(it.at("/runStatusDetails/validationErrors"))
                : Activity.reasonsIn(it));
  }

  /** An entity with the revision for each path, but for the components that are gone. */
  static Map<String, JsonNode> of(Rest rest, Collection<String> paths) {
    Map<String, JsonNode> entities = new HashMap<>();
    List<String> processors =
        paths.stream().filter(it -> Resource.is(Sort.PROCESSOR, it)).map(Resource::id).toList();
    // A few are as quickly read one by one, and that needs no POST, which a gateway may forbid.
    if (processors.size() > FEW) {
      try {
        JsonNode answer =
            rest.ask("processors/run-status-details/queries", Map.of("processorIds", processors));
        for (JsonNode it : answer.path("runStatusDetails")) {
          entities.put(Resource.of(Sort.PROCESSOR, it.at("/runStatusDetails/id").asText()), it);
        }
      } catch (ServerException e) {
        if (e.reason() != Reason.MISSING) {
          throw e;
        }
      }
    }
    for (String path : paths) {
      if (!entities.containsKey(path)) {
        rest.find(path).ifPresent(entity -> entities.put(path, entity));
      }
    }
    return entities;
  }
}
