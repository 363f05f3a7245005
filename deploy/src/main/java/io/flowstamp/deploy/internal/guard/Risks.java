package io.flowstamp.deploy.internal.guard;

import com.google.common.base.Strings;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.state.StateJudge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which changes may cost a component its state or its secret. */
public final class Risks {
  private Risks() {}

  /** The risk in giving a property another value, which the cause tells of. */
  public static Optional<Risk> ofProperty(
      FlowDefinition live, Element element, String key, String cause) {
    return StateJudge.ofValue(element, element, key, cause, live.target())
        .map(it -> Risk.of(it, live));
  }

  /** The risks in one of the differences that a run would apply. */
  public static List<Risk> of(FlowDefinition live, Delta delta) {
    return StateJudge.of(delta, live.target()).stream().map(it -> Risk.of(it, live)).toList();
  }

  /**
   * The risk in sending a secret that may not have changed, over one that people may have rotated.
   */
  public static Risk ofDoubtedSecret(FlowDefinition live, Element element, String key) {
    return Risk.toSecret(
        live,
        element,
        key,
        "the record or the context "
            + Seal.CONTEXT
            + " is lost, or this user may not view it, so nothing tells whether the server's secret is newer than the configured one");
  }

  /**
   * The risks in making a component anew, in another group or with another type: NiFi reveals no
   * secret, so one that was typed on the canvas cannot follow.
   */
  public static List<Risk> ofRemaking(LiveComparison comparison, Element old) {
    List<Risk> risks = new ArrayList<>();
    for (Pair pair : comparison.pairs()) {
      Element heir = pair.live() == null ? pair.wanted() : null;
      if (heir == null
          || old.type().isEmpty()
          || heir.sort() != old.sort()
          || comparison.wanted().lacksSecrets()
          || !(heir.type().equals(old.type()) || heir.name().equals(old.name()))) {
        continue;
      }
      old.json()
          .get("propertyDescriptors")
          .forEachField(
              (key, descriptor) -> {
                if (descriptor.get("sensitive").is(true)
                    && !old.properties().containsKey(key)
                    && Strings.isNullOrEmpty(heir.properties().get(key))
                    && (heir.type().equals(old.type()) || comparison.isDeclared(heir, key))) {
                  String message =
                      "it is made anew as %s, and its secret cannot follow; give that in the configuration";
                  risks.add(
                      Risk.toSecret(
                          comparison.live(),
                          old,
                          key,
                          message.formatted(comparison.wanted().flow().label(heir))));
                }
              });
    }
    return risks;
  }
}
