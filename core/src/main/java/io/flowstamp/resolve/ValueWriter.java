package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.nifitext.Escaping;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.nifitext.TypedText;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The third step: writes a value for NiFi, once secrecy and the descriptor had their say. */
record ValueWriter(Options options, Site site) {
  // As a word, which it is not in "Description".
  private static final String SCRIPT =
      ".*((?<![A-Za-z])(?i:(java)?script)|[a-z]Script)s?(?![a-z]).*";

  /**
   * Writes the value of an offer.
   *
   * @throws FlowstampException if the site cannot take it
   */
  Written write(Value value, Offer offer) {
    Text text = value.text();
    if (site.flow() == null) {
      return new Written(escaped(text), value.secret() != null, false, List.of());
    }
    Descriptor descriptor = site.destination().descriptor();
    if (value.secret() != null && !descriptor.sensitive()) {
      throw new FlowstampException(
          Kind.SECRET_LEAK,
          "",
          value.secret()
              + " is a secret, and this place is not sensitive, so NiFi would show it; if it is no secret,"
              + " list it in flowstamp.not-secrets");
    }
    String raw = text.toString();
    String before = site.property().value();
    if (raw.equals(before) && !text.risky()) {
      return withholding(value, before);
    } else if (site.setting() != null) {
      return setting(value, offer);
    } else if (raw.isEmpty()) {
      return before == null ? Written.plain(null) : unset(offer);
    }
    requireExpressions(text, raw);
    if (descriptor.sensitive() && (value.secret() != null || !onlyNames(text, raw))) {
      return secret(value);
    } else if (text.isData() && site.inspectsValue()) {
      Written named = Constraints.apply(raw, site, options);
      return raw.equals(named.text()) && !named.outsideService()
          ? Written.plain(escaped(text))
          : named;
    }
    return withholding(value, escaped(text));
  }

  private Written setting(Value value, Offer offer) {
    Text text = value.text();
    if (text.isEmpty() && offer.entry()) {
      return Written.plain(site.property().value());
    }
    // Of all settings NiFi itself resolves only these: a schedule's parameter, an address's
    // variable.
    boolean forNifi =
        site.setting() == Setting.URL
            ? !text.isData()
            : site.setting() == Setting.RUN_SCHEDULE
                && text.toString().contains("#{")
                && !text.isData();
    if (site.setting() != Setting.URL) {
      requireExpressions(text, "");
    }
    return forNifi
        ? Written.plain(text.toString())
        : Constraints.apply(text.toString(), site, options);
  }

  private String escaped(Text text) {
    return Escaping.write(text, site.destination());
  }

  /** Naming a parameter or a variable gives nothing away. */
  private static boolean onlyNames(Text text, String raw) {
    return !text.isData() && (TypedText.isReference(raw) || raw.matches("\\$\\{[\\w.-]+}"));
  }

  private Written unset(Offer offer) {
    // NiFi drops a variable without a value, and reads a parameter without one as not yet given.
    Descriptor descriptor = site.destination().descriptor();
    String nothing = site.destination().readsParameters() || descriptor.sensitive() ? null : "";
    if (!descriptor.required() || descriptor.defaultValue() != null) {
      return Written.plain(nothing);
    }
    String message = "the value is empty, but the property is required and has no default";
    Problem problem = Problem.of(Kind.REQUIRED_UNSET, "", message);
    return Written.plain(nothing, List.of(offer.entry() ? problem.as(Severity.WARNING) : problem));
  }

  private Written secret(Value value) {
    Text text = value.text();
    if (text.has(Part.PARAMETER) && !text.isOnly(Part.PARAMETER)) {
      throw new FlowstampException(
          Kind.NOT_ALLOWABLE,
          "",
          "a sensitive property takes one parameter or deferred key and nothing around it");
    }
    if (value.lacksSecret()) {
      return Written.secret(null, List.of());
    }
    return options.has(Option.WITHHOLD_SECRETS)
        ? Written.secret(null, List.of(withheld("the secret is left out, and the property unset")))
        : Written.secret(escaped(text), List.of());
  }

  private static Written withholding(Value value, @Nullable String text) {
    List<Problem> notes = new ArrayList<>(0);
    for (Deferred key : value.deferred()) {
      if (key.value() == null && !value.lacksSecret()) {
        notes.add(withheld("the secret of " + key.name() + " is left out"));
      }
    }
    return Written.plain(text, notes);
  }

  private static Problem withheld(String what) {
    return Problem.of(Kind.SECRET_WITHHELD, "", what + "; deploying delivers it");
  }

  private void requireExpressions(Text text, String raw) {
    if (site.destination().expressions() == Expressions.NOT_EVALUATED
        && (text.has(Part.EXPRESSION) || (text.has(Part.OWN_EXPRESSION) && !isScript(raw)))) {
      throw new FlowstampException(List.of(Escaping.notEvaluated()));
    }
  }

  /** A script's own {@code ${…}} is not meant for NiFi. */
  private boolean isScript(String raw) {
    return !site.destination().readsParameters()
        || raw.indexOf('\n') >= 0
        || site.property().key().matches(SCRIPT);
  }
}
