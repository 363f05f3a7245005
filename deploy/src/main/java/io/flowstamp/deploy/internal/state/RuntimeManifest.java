package io.flowstamp.deploy.internal.state;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A server's own account of its types, once it has given the same one often enough.
 *
 * <p>NiFi builds it anew for each request, with one XML parser for all of them. Of two requests
 * that overlap, most fail, with the status of whichever exception that parser throws. Now and then
 * one succeeds with types or properties left out. A record made with such an answer would have the
 * next run take the group for edited.
 */
public final class RuntimeManifest {
  private static final String PATH = "flow/runtime-manifest";
  private static final String NAME = "the server's runtime manifest";

  /** How often an answer must come. */
  private static final int PLAUSIBLE = 2;

  /** How often a refusal must, or a bundle without its types: overlaps can give those alike. */
  private static final int SUSPECT = 4;

  private final byte[] bytes;
  private final Descriptors descriptors;
  private final ListMultimap<String, Tree> bundles;

  private RuntimeManifest(byte[] bytes, ListMultimap<String, Tree> bundles) {
    this.bytes = bytes;
    this.descriptors = Descriptors.parse(NAME, bytes);
    this.bundles = bundles;
  }

  /** Asks the server until enough of its answers agree. */
  public static RuntimeManifest read(Rest rest) {
    Inquiry inquiry = new Inquiry(rest);
    if (!rest.await(inquiry::settles)) {
      throw rest.timedOut("waiting for NiFi to describe its types in the same way twice");
    }
    return inquiry.answers.get(inquiry.answers.size() - 1);
  }

  /** The document as it came. */
  public byte[] bytes() {
    return bytes.clone();
  }

  /** What it tells. */
  public Descriptors descriptors() {
    return descriptors;
  }

  /** The bundles that offer each type, even those of NARs that were built without a manifest. */
  ListMultimap<String, Tree> bundles() {
    return bundles;
  }

  private boolean namesABundleWithoutItsTypes() {
    Set<String> omitted = Sets.difference(bundles.keySet(), descriptors.typeNames());
    if (omitted.isEmpty()) {
      return false;
    }
    Set<String> named =
        RestJson.read(bytes, Kind.MALFORMED_INPUT, NAME, "this is no JSON object")
            .at("/runtimeManifest/bundles")
            .valueStream()
            .map(it -> Catalog.coordinates(Trees.of(it)))
            .collect(toSet());
    return omitted.stream()
        .flatMap(type -> bundles.get(type).stream())
        .map(Catalog::coordinates)
        .anyMatch(named::contains);
  }

  /** What one server has answered so far. */
  private static final class Inquiry {
    private final Rest rest;
    private final ListMultimap<String, Tree> bundles;
    private final List<RuntimeManifest> answers = new ArrayList<>();
    private int refusals;

    Inquiry(Rest rest) {
      this.rest = rest;
      ImmutableListMultimap.Builder<String, Tree> offered = ImmutableListMultimap.builder();
      for (JsonNode type :
          Iterables.concat(
              rest.get("flow/processor-types").path("processorTypes"),
              rest.get("flow/controller-service-types").path("controllerServiceTypes"))) {
        offered.put(RestJson.text(type, "type"), Trees.of(type.path("bundle")));
      }
      this.bundles = offered.build();
    }

    /** Asks once more, and tells whether the last answer now counts. */
    boolean settles() {
      RuntimeManifest answer;
      try {
        answer = parsed(rest.bytes(PATH));
      } catch (FlowstampException e) {
        if (!mayComeOfAnOverlap(e) || ++refusals == SUSPECT) {
          throw e;
        }
        return false;
      }
      answers.add(answer);
      // A cluster merges those of its nodes, in no fixed order.
      long alike = answers.stream().filter(it -> it.descriptors.equals(answer.descriptors)).count();
      return alike >= SUSPECT || (alike >= PLAUSIBLE && !answer.namesABundleWithoutItsTypes());
    }

    private RuntimeManifest parsed(byte[] bytes) {
      return answers.stream()
          .filter(it -> Arrays.equals(it.bytes, bytes))
          .findFirst()
          .orElseGet(() -> new RuntimeManifest(bytes, bundles));
    }

    private static boolean mayComeOfAnOverlap(FlowstampException failure) {
      return !(failure instanceof ServerException refusal)
          || refusal.reason() == Reason.REJECTED
          || refusal.reason() == Reason.CONFLICT;
    }
  }
}
