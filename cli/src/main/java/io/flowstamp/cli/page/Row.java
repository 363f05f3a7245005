package io.flowstamp.cli.page;

import io.flowstamp.cli.page.Chapter.Link;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One property or setting. It holds only what may be shown, so the template cannot reach a secret.
 *
 * @param after null unless the value changed
 * @param source null unless something had a say in the value
 */
record Row(
    String label,
    Shown before,
    @Nullable Shown after,
    @Nullable Source source,
    List<Reference> references,
    List<Later> deferred,
    List<Source> lost,
    List<Problem> problems) {

  /** A value, or the word for its absence; with the controller service that it is the id of. */
  record Shown(String text, String absence, @Nullable Link service) {
    static Shown of(@Nullable String text, Map<String, Link> services) {
      return text == null || text.isEmpty()
          ? new Shown("", text == null ? "unset" : "empty", null)
          : new Shown(text, "", services.get(text));
    }
  }

  /** A key that NiFi reads at run time, as a parameter or variable. */
  record Later(String form, String name, String text) {}

  static Row of(Property property, Map<String, Link> services) {
    return new Row(
        property.descriptor().displayName(),
        Shown.of(Change.shown(property), services),
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  static Row of(Change change, Map<String, Link> services) {
    Shown after =
        change.isWithheld()
            ? new Shown("", "a secret, left out of files", null)
            : change.isEffective() ? Shown.of(change.shownAfter(), services) : null;
    List<Later> deferred =
        change.deferred().stream()
            .distinct()
            .map(
                key ->
                    new Later(
                        key.parameter() ? "parameter" : "variable",
                        key.name(),
                        key.sensitive() || key.value() == null ? Secrets.MASK : key.value()))
            .toList();
    return new Row(
        change.property().descriptor().displayName(),
        Shown.of(change.shownBefore(), services),
        after,
        change.source(),
        change.references(),
        deferred,
        change.lost(),
        change.problems());
  }

  Tally tally() {
    return Tally.of(problems, after != null);
  }
}
