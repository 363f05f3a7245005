package io.flowstamp.nifi.internal.convert;

import io.flowstamp.nifi.internal.expression.DateCall;
import io.flowstamp.nifi.internal.expression.DatePattern;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Severity;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Rewrites the date patterns and zones of a NiFi 1 value so that NiFi 2 gives what NiFi 1 did.
 *
 * @param report takes an error where no rewriting is exact, and a warning where the data decides
 */
record DateUpgrade(NifiTarget target, BiConsumer<Severity, String> report) {
  // e counts from Sunday, and u did from Monday.
  private static final String FROM_MONDAY = ":toNumber():plus(5):mod(7):plus(1):toString()";

  String rewrite(String value) {
    if (!value.contains("format") && !value.contains("toDate")) {
      return value;
    }
    BitSet evaluated = VariableReferences.evaluatedIn(value);
    return DateCall.replaceAll(
        value, call -> evaluated.get(call.start()) ? rewrite(call, value) : call.text());
  }

  private String rewrite(DateCall call, String value) {
    DatePattern pattern = call.pattern();
    if (!call.whole()) {
      report(
          Severity.WARNING,
          call,
          "its pattern or zone is not written out; check that NiFi 2 reads it alike");
    }
    if (pattern == null) {
      return call.text();
    }
    String zone = call.zone() == null ? null : DatePattern.zoneForNifi2(call.zone());
    if (!pattern.parses() && call.whole() && pattern.text().equals("u")) {
      return call.with("format", "e", zone, call.quote()) + FROM_MONDAY;
    }
    try {
      String rewritten = pattern.forNifi2();
      pattern.doubt().ifPresent(doubt -> report(Severity.WARNING, call, doubt));
      if (pattern.parses()) {
        reportGaps(call, pattern);
      }
      return rewritten.equals(pattern.text()) && Objects.equals(zone, call.zone())
          ? call.text()
          : call.with(
              pattern.parses() ? "toDate" : "format",
              rewritten,
              zone,
              quote(call, rewritten, value));
    } catch (IllegalArgumentException e) {
      report(Severity.ERROR, call, String.valueOf(e.getMessage()));
      return call.text();
    }
  }

  // An escaped quote can hide an expression from NiFi, and the other quote may be taken around it.
  private static char quote(DateCall call, String pattern, String value) {
    if (call.quote() == '"' || !pattern.contains("'") || call.text().contains("\\'")) {
      return call.quote();
    } else if (value.contains("\"")) {
      throw new IllegalArgumentException(
          "NiFi 2 takes [ ] { } and # as markup; write \"" + pattern + '"');
    }
    return '"';
  }

  private void reportGaps(DateCall call, DatePattern pattern) {
    boolean timed = pattern.has("HkhK");
    if (target.isBefore(2, 5) && !pattern.hasDate() && pattern.has("yMLdD")) {
      report(
          Severity.ERROR,
          call,
          "before 2.5, NiFi 2 needs the year, month and day; add those that are missing to the text and the pattern");
    } else if (target.isBefore(2, 5) && call.zone() != null && !(timed && pattern.hasDate())) {
      report(
          Severity.WARNING,
          call,
          "before 2.5, NiFi 2 takes the server's zone unless the pattern has both a date and a time");
    }
  }

  private void report(Severity severity, DateCall call, String message) {
    report.accept(
        severity, call.text().substring(1).strip() + (call.whole() ? ": " : "…): ") + message);
  }
}
