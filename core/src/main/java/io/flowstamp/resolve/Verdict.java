package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Text.Part;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is written for an evaluated text, once secrecy and the property's descriptor had their say.
 */
record Verdict(@Nullable String value, boolean secret, boolean withheld) {
  static Verdict unchanged(Property property) {
    return new Verdict(property.value(), false, false);
  }

  static Verdict on(Text text, Site site, Offer winner, Evaluation evaluation) {
    String raw = text.toString();
    String secretKey = evaluation.lookup.secret;
    if (site.layout() == null) {
      return new Verdict(Escaping.write(text, site.target()), secretKey != null, false);
    }
    Descriptor descriptor = site.target().descriptor();
    boolean asBefore = raw.equals(site.property().value()) && !text.isRisky();
    if (secretKey != null && !descriptor.sensitive()) {
      throw new FlowstampException(
          Kind.SECRET_LEAK,
          "",
          secretKey
              + " is a secret, and this property is not sensitive, so NiFi would show it; if it is no secret,"
              + " list it in flowstamp.not-secrets");
    }
    if (asBefore || (raw.isEmpty() && site.property().value() == null)) {
      return unchanged(site.property());
    }
    if (raw.isEmpty()) {
      return unset(site, winner, evaluation);
    }
    requireExpressions(text, raw, site, evaluation);
    // Naming a parameter or a variable gives nothing away.
    if (descriptor.sensitive()
        && (secretKey != null
            || text.isData()
            || !(TypedText.isReference(raw) || raw.matches("\\$\\{[\\w.-]+}")))) {
      return secret(text, site, evaluation);
    }
    String named = text.isData() ? Constraints.apply(raw, site, evaluation) : raw;
    for (Deferred deferred : evaluation.deferred) {
      if (deferred.value() == null) {
        note(evaluation, "the secret of " + deferred.name() + " is left out");
      }
    }
    return new Verdict(
        named.equals(raw) ? Escaping.write(text, site.target()) : named, false, false);
  }

  private static Verdict unset(Site site, Offer winner, Evaluation evaluation) {
    Descriptor descriptor = site.target().descriptor();
    if (site.setting() != null) {
      return unchanged(site.property());
    }
    if (descriptor.required() && descriptor.defaultValue() == null) {
      Problem problem =
          Problem.of(
              Kind.REQUIRED_UNSET,
              "",
              "the value is empty, but the property is required and has no default");
      evaluation.add(winner.entry ? problem.as(Severity.WARNING) : problem);
    }
    // NiFi drops a variable without a value, and reads a parameter without one as not yet given.
    return new Verdict(site.target().readsParameters() ? null : "", false, false);
  }

  private static Verdict secret(Text text, Site site, Evaluation evaluation) {
    if (text.has(Part.PARAMETER) && !text.isParameterFrom(0)) {
      throw new FlowstampException(
          Kind.NOT_ALLOWABLE,
          "",
          "a sensitive property takes one parameter or deferred key and nothing around it");
    }
    if (!evaluation.lookup.resolver.has(Option.WITHHOLD_SECRETS)) {
      return new Verdict(Escaping.write(text, site.target()), true, false);
    }

    note(evaluation, "the secret is left out, and the property unset");
    return new Verdict(null, true, true);
  }

  private static void note(Evaluation evaluation, String what) {
    Problem note =
        Problem.of(
            Kind.SECRET_WITHHELD, "", what + "; deploy delivers it, and --with-secrets writes it");
    evaluation.add(note);
  }

  private static void requireExpressions(Text text, String raw, Site site, Evaluation evaluation) {
    if (site.target().expressions() != Expressions.NOT_EVALUATED) {
      return;
    }
    // A script's own ${…} is not meant for NiFi.
    boolean script =
        !site.target().readsParameters()
            || raw.indexOf('\n') >= 0
            || site.property().key().toLowerCase(Locale.ROOT).contains("script");
    if (evaluation.needsExpressions
        || text.has(Part.EXPRESSION)
        || (text.has(Part.OWN_EXPRESSION) && !script)) {
      throw new FlowstampException(
          Kind.NO_EXPRESSION_LANGUAGE,
          "",
          "an expression is left for run time, but NiFi does not evaluate Expression Language here");
    }
  }
}
