package io.flowstamp.feeds.internal.inspect;

import com.google.common.base.Strings;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds values of properties that the target has removed, and that its import would keep as dynamic
 * properties. InvokeHTTP would send its former proxy password to every host, as a header.
 */
record StrandedValues(List<Held> stranded) {
  private record Held(Component component, Property property) {}

  static StrandedValues of(Flow flow, NifiTarget target) {
    List<Held> stranded = new ArrayList<>();
    NifiTarget source = NifiTarget.ofRelease(flow.release());
    // The table is not loaded for a flow that stays with its own NiFi.
    if (source.isVersionKnown() && (target.isVersionKnown() || flow.isConverted())) {
      for (Component component : flow.components()) {
        String type = component.type();
        component.properties().stream()
            .filter(
                p ->
                    target.strands(type, p.key())
                        && source.declares(type, p.key())
                        && target.takesDynamic(type))
            .forEach(p -> stranded.add(new Held(component, p)));
      }
    }
    return new StrandedValues(stranded);
  }

  void find(Stamping stamping, Consumer<Problem> findings) {
    for (Held held : stranded) {
      String key = held.property().key();
      Change change = stamping.changesOf(held.component()).get(key);
      String value = change == null ? held.property().value() : change.after();
      if (!Strings.isNullOrEmpty(value) && !stamping.lacks(held.component())) {
        String message =
            "the target no longer has this property, and would use its value as a dynamic property;"
                + " unset it with a rule, and set up what replaces it, such as a controller service";
        Location own = Location.of(held.component().origin().file(), held.property().line());
        findings.accept(
            Problem.of(Kind.NOT_CARRIED_OVER, held.component() + " / " + key, message)
                .as(Severity.ERROR)
                .from(change == null ? own : change.source().origin()));
      }
    }
  }
}
