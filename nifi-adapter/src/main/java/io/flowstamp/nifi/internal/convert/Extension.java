package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A component that is being converted. It reports in the terms of the user's own file. */
final class Extension {
  /** What it is becoming. */
  final ObjectNode json;

  /** What it is in the user's file. */
  final Component written;

  private final Report report;
  private final Map<String, String> writtenKeys = new HashMap<>();

  Extension(ObjectNode json, Component written, Report report) {
    this.json = json;
    this.written = written;
    this.report = report;
  }

  String text(String field) {
    return json.path(field).asText("");
  }

  /** The properties that hold a text, in a map of the caller's own. */
  Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    json.path("properties")
        .forEachEntry((key, value) -> values.compute(key, (k, none) -> value.textValue()));
    return values;
  }

  Descriptor descriptor(String key) {
    return property(key).map(Property::descriptor).orElseGet(() -> Descriptor.named(key));
  }

  void renamed(String from, String to) {
    writtenKeys.put(to, from);
    note(ChangeSort.PROPERTY_NAME, to, from, to);
  }

  /** Notes a change that shows names, and no value. */
  void note(ChangeSort step, String key, String before, String after) {
    Descriptor shown = Descriptor.named(step.toString()).withSensitive(false);
    report.changed(step, written, new Property(shown, before, 0), after, origin(key));
  }

  /** Notes the new value of a property or setting, if it differs. */
  void changed(ChangeSort step, String key, String before, @Nullable String after) {
    if (!before.equals(after)) {
      report.changed(step, written, new Property(descriptor(key), before, 0), after, origin(key));
    }
  }

  void lose(Severity severity, String key, String message) {
    report(Kind.NOT_CARRIED_OVER, severity, key, message);
  }

  /** The place is that of the converted flow, where a rule may yet replace the value. */
  void report(Kind kind, Severity severity, String key, String message) {
    String type = ClassNames.simple(text("type"));
    String self = written.toString();
    self = type.isEmpty() ? self : self.replace(written.simpleType() + " \"", type + " \"");
    report.problems.add(
        Problem.of(kind, key.isEmpty() ? self : self + " / " + key, message)
            .as(severity)
            .from(origin(key)));
  }

  private Location origin(String key) {
    int line = property(key).map(Property::line).orElse(0);
    return line == 0 ? written.origin() : Location.of(written.origin().file(), line);
  }

  private Optional<Property> property(String key) {
    return written.property(writtenKeys.getOrDefault(key, key));
  }
}
