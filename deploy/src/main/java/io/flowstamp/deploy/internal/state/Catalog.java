package io.flowstamp.deploy.internal.state;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The release of a server, and the component types that it has.
 *
 * @param bundles the bundles that offer each type
 */
public record Catalog(NifiTarget target, ListMultimap<String, Tree> bundles) {
  /** Asks the server. */
  public static Catalog read(Rest rest) {
    // First a small question, whose answer shows a wrong address for what it is.
    rest.get("flow/about");
    Descriptors descriptors = RuntimeManifest.read(rest).descriptors();
    // The manifest omits the types of NARs that were built without one.
    ImmutableListMultimap.Builder<String, Tree> bundles = ImmutableListMultimap.builder();
    for (JsonNode type :
        Iterables.concat(
            rest.get("flow/processor-types").path("processorTypes"),
            rest.get("flow/controller-service-types").path("controllerServiceTypes"))) {
      bundles.put(RestJson.text(type, "type"), Trees.of(type.path("bundle")));
    }
    return new Catalog(NifiTarget.of(descriptors), bundles.build());
  }

  /** The bundle that the server would take for a processor or service. */
  public Optional<Tree> bundleFor(Element element) {
    List<Tree> offered = bundles.get(element.type());
    String named = coordinates(element.json().get("bundle"));
    return offered.stream()
        .filter(it -> offered.size() == 1 || coordinates(it).equals(named))
        .findFirst();
  }

  /** A bundle as people write it. */
  public static String coordinates(Tree bundle) {
    return Stream.of("group", "artifact", "version")
        .map(part -> bundle.get(part).text())
        .collect(joining(":"));
  }

  /** From 2.9 on, a replace starts what it adds if anything in the group runs or is enabled. */
  public boolean startsWhatItAdds() {
    return !target.isBefore(2, 9);
  }
}
