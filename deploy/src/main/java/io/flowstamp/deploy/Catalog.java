package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The component types that the server has. */
final class Catalog {
  private static final String MANIFEST = "the server's runtime manifest";

  private final Descriptors descriptors;
  private final Supplier<ListMultimap<String, JsonNode>> bundles;
  private final Supplier<Set<String>> hidingDynamic;

  Catalog(Rest rest) {
    // First a small question, whose answer shows a wrong address for what it is.
    rest.get("flow/about");
    byte[] manifest = rest.bytes("flow/runtime-manifest");
    descriptors = Descriptors.parse(MANIFEST, manifest);
    bundles = Suppliers.memoize(() -> bundles(rest));
    hidingDynamic = Suppliers.memoize(() -> hidingDynamic(manifest));
  }

  Descriptors descriptors() {
    return descriptors;
  }

  boolean isNifi1() {
    return descriptors.nifiMajorVersion().orElse(2) == 1;
  }

  /** Whether this type can have sensitive dynamic properties. */
  boolean hidesDynamicProperties(Component component) {
    return hidingDynamic.get().contains(Json.text(component.json(), "type"));
  }

  /**
   * Gives each component a bundle of the server's. NiFi would make a ghost of any that has none.
   */
  List<Problem> assignBundles(Definition flow) {
    List<Problem> problems = new ArrayList<>();
    for (Component component : flow.extensions()) {
      String type = Json.text(component.json(), "type");
      List<JsonNode> offered = bundles.get().get(type);
      if (offered.size() == 1) {
        component.json().set("bundle", offered.get(0));
      } else if (!offered.contains(component.json().path("bundle"))) {
        String message =
            offered.isEmpty()
                ? "the server has no %s; install its NAR%s"
                    .formatted(type, Nearest.offer(Nearest.within(3, type, bundles.get().keySet())))
                : "the server has %s in several bundles; name one of %s in the flow"
                    .formatted(type, offered);
        problems.add(Problem.of(Kind.UNKNOWN_TYPE, component.label(), message));
      }
    }
    return problems;
  }

  /** The manifest cannot tell this: it omits the types of NARs that were built without one. */
  private static ListMultimap<String, JsonNode> bundles(Rest rest) {
    ListMultimap<String, JsonNode> bundles = ArrayListMultimap.create();
    for (JsonNode listing :
        List.of(
            rest.get("flow/processor-types").path("processorTypes"),
            rest.get("flow/controller-service-types").path("controllerServiceTypes"))) {
      listing.forEach(type -> bundles.put(Json.text(type, "type"), type.path("bundle")));
    }
    return bundles;
  }

  private static Set<String> hidingDynamic(byte[] manifest) {
    String flag = "supportsSensitiveDynamicProperties";
    Set<String> types = new HashSet<>();
    for (JsonNode type :
        Json.read(manifest, Kind.SERVER_FAILURE, MANIFEST, "expected JSON").findParents(flag)) {
      if (type.path(flag).asBoolean()) {
        types.add(Json.text(type, "type"));
      }
    }
    return types;
  }
}
