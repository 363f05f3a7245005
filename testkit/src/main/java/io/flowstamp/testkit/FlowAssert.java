package io.flowstamp.testkit;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.testkit.Deployed.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a whole flow. No message shows a secret. */
public final class FlowAssert extends AbstractAssert<FlowAssert, FlowUnderTest> {
  FlowAssert(FlowUnderTest flow) {
    super(flow, FlowAssert.class);
  }

  /** Verifies that there is no error and no warning. */
  public FlowAssert hasNoProblems() {
    return none("expected no problems", problems(p -> p.severity() != Severity.NOTE));
  }

  /** Verifies that there is a problem of this kind, whose report has this text. */
  public FlowAssert hasProblem(Kind kind, String text) {
    if (problems(p -> p.kind() == kind && p.toString().contains(text)).isEmpty()) {
      List<Problem> all = problems(p -> true);
      String found = all.isEmpty() ? "none" : "only";
      report("expected a problem " + kind + " with \"" + text + "\", but found " + found, all);
    }
    return this;
  }

  /**
   * Verifies that the flow resolves, and leaves NiFi nothing that would be empty there: no {@code
   * config.} or {@code metadata.} name, no misspelling of those, and no undeclared parameter.
   */
  public FlowAssert hasNoUnresolvedPlaceholders() {
    actual.deployed();
    Set<Kind> kinds = Set.of(Kind.LEFT_UNRESOLVED, Kind.EMPTY_AT_RUN_TIME, Kind.UNKNOWN_PARAMETER);
    return none("expected no unresolved placeholders", problems(p -> kinds.contains(p.kind())));
  }

  /**
   * Verifies that the flow resolves, and that its file holds no secret: not by a placeholder, not
   * typed into a sensitive property of the template, and not pasted elsewhere.
   */
  public FlowAssert leaksNoSecrets() {
    actual.deployed();
    return none(
        "expected no secrets in the flow's file",
        actual.secrets.leaks(actual.name(), actual.stamped().bytes()));
  }

  /**
   * Verifies that the flow has the lines of this file; with {@link TemplateKit#UPDATE} on, writes
   * the file instead. A flow that fails {@link #leaksNoSecrets} is neither compared nor written.
   */
  public FlowAssert matchesGoldenFile(Path file) {
    leaksNoSecrets();
    GoldenFile.check(actual, file);
    return this;
  }

  /** As {@link #matchesGoldenFile}, with {@code <folder>/<profile>/<feed>.json} or {@code .xml}. */
  public FlowAssert matchesGoldenFileIn(String folder) {
    String name = actual.name().replaceAll("[\\\\/:*?\"<>|\\p{Cntrl}]", "_");
    String extension = actual.stamped().template().isXml() ? ".xml" : ".json";
    return matchesGoldenFile(Path.of(folder, actual.profile(), name + extension));
  }

  /**
   * Goes on to one value.
   *
   * @param component the name of a processor, service or parameter context, or {@code variables};
   *     where that is not unique, {@code Group / Name}, {@code Type "Name"} or the id
   * @param key a property as a rule may spell it, or a setting such as {@code @run_schedule}
   */
  public PropertyAssert property(String component, String key) {
    Component owner = actual.deployed().component(component);
    List<Value> values = actual.deployed().values(owner);
    List<Property> properties = values.stream().map(Value::before).toList();
    List<Property> exact = properties.stream().filter(p -> p.key().equals(key)).toList();
    Property chosen =
        ComponentChoice.one(
            "property of " + owner,
            key,
            exact.isEmpty() ? Spelling.match(key, properties) : exact,
            properties.stream().map(p -> p.descriptor().displayName()).toList());
    return new PropertyAssert(actual, owner, values.get(properties.indexOf(chosen)));
  }

  private List<Problem> problems(Predicate<Problem> which) {
    return actual.stamped().problems().stream().filter(which).toList();
  }

  private FlowAssert none(String what, List<?> found) {
    if (!found.isEmpty()) {
      report(what + ", but found", found);
    }
    return this;
  }

  private void report(String what, List<?> details) {
    failWithMessage("%s", actual.failure(what, details).getMessage());
  }
}
