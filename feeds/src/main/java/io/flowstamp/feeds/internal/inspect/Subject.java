package io.flowstamp.feeds.internal.inspect;

import com.google.common.collect.Iterables;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.nifi.attribute.expression.language.Query;
import org.jspecify.annotations.Nullable;

/**
 * A property or setting as NiFi will get it, in one stamping.
 *
 * @param property with the value that NiFi gets
 * @param change what decided it; null for the template's own value
 */
record Subject(
    Component component,
    Property property,
    @Nullable Change change,
    Resolution stamping,
    @Nullable Feed feed) {

  static Subject of(Change change, Resolution stamping, @Nullable Feed feed) {
    Property after = new Property(change.property().descriptor(), change.after(), 0);
    return new Subject(change.component(), after, change, stamping, feed);
  }

  /** The values of a component that are the same for every feed that does not set them. */
  static List<Subject> fixed(Component component, Resolution alone) {
    Map<String, Subject> values = new LinkedHashMap<>();
    Descriptor schedule = Descriptor.named(Setting.RUN_SCHEDULE.toString());
    Property period = new Property(schedule, component.settings().get(Setting.RUN_SCHEDULE), 0);
    for (Property property : Iterables.concat(component.properties(), List.of(period))) {
      if (property.value() != null && (property == period || property.value().contains("{"))) {
        values.put(property.key(), new Subject(component, property, null, alone, null));
      }
    }
    for (Change change : changesOf(component, alone).toList()) {
      boolean fixed = !change.isFeedSpecific() && isWorthALook(change);
      values.compute(change.key(), (key, own) -> fixed ? of(change, alone, null) : null);
    }
    return List.copyOf(values.values());
  }

  static boolean isWorthALook(Change change) {
    return change.after() != null
        && (change.setting() != null || change.after().indexOf('{') >= 0)
        && change.problems().stream()
            .noneMatch(p -> p.isError() || p.kind() == Kind.LEFT_UNRESOLVED);
  }

  @SuppressWarnings("ReferenceEquality") // Two components may be alike in all but their place.
  private static Stream<Change> changesOf(Component component, Resolution stamping) {
    return stamping.outcomes().stream().filter(change -> change.component() == component);
  }

  static Optional<Change> changeOf(Component component, String key, Resolution stamping) {
    return changesOf(component, stamping).filter(it -> it.key().equals(key)).findFirst();
  }

  /** What decided another value of its component. */
  Optional<Change> beside(String key) {
    return changeOf(component, key, stamping);
  }

  /** The same value in another stamping, unless the feed has a say in it there. */
  Optional<Subject> in(Resolution other, @Nullable Feed otherFeed) {
    return Optional.of(new Subject(component, property, change, other, otherFeed))
        .filter(it -> it.beside(property.key()).filter(Change::isFeedSpecific).isEmpty());
  }

  String text() {
    return Objects.toString(property.value(), "");
  }

  /** Whether no message may quote it. */
  boolean isSecret() {
    return property.descriptor().sensitive() || (change != null && change.isSecret());
  }

  /** Its outermost expressions, unless NiFi is known not to evaluate them. */
  List<String> expressions() {
    boolean text = property.descriptor().expressions() == Descriptor.Expressions.NOT_EVALUATED;
    return text || !text().contains("${") ? List.of() : Query.extractExpressions(text());
  }

  /** A finding; only a warning where the template is at fault, and stamping left it as it was. */
  Problem problem(Kind kind, String message) {
    Location line = Location.of(component.origin().file(), property.line());
    Problem problem =
        Problem.of(kind, component + " / " + property, message)
            .from(change == null ? line : change.source().origin());
    return problem.isError() && (change == null || !change.isEffective())
        ? problem.as(Severity.WARNING)
        : problem;
  }
}
