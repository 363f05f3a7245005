package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Evaluation.Use;
import io.flowstamp.resolve.Text.Part;
import org.jspecify.annotations.Nullable;

/** One {@code $${key}}, and how NiFi will get at its value. */
final class Deferral {
  private final Evaluation evaluation;
  private final Lookup lookup;
  private final Target target;
  private final Use use;
  private final String key;
  private final NifiWriter writer;

  Deferral(Evaluation evaluation, Use use, String key) {
    this.evaluation = evaluation;
    this.lookup = evaluation.lookup;
    this.target = evaluation.target;
    this.use = use;
    this.key = key;
    this.writer = new NifiWriter(evaluation, use);
  }

  void write(Text out) {
    boolean parameters = lookup.resolver.has(Option.DEFER_TO_PARAMETERS);
    Entry entry = key.startsWith(Feed.PREFIX) ? null : lookup.entry(key);
    if (key.startsWith(Feed.PREFIX)
        || !(parameters || lookup.resolver.has(Option.DEFER_TO_VARIABLES))) {
      lookup.mention(entry);
      writer.attribute(key, Part.EXPRESSION, out);
    } else if (entry == null) {
      withoutValue(parameters, out);
    } else if (!parameters) {
      asVariable(entry, out);
    } else if (!target.readsParameters()) {
      evaluation.resolve(use, key, out);
    } else {
      asParameter(entry, out);
    }
  }

  private void withoutValue(boolean parameters, Text out) {
    boolean optional = use.at().form() == Form.DEFAULT || writer.toleratesMissing();
    if (parameters && target.group().parameters().contains(key)) {
      refer(key, false, out);
    } else if (target.attributes().test(key) || (optional && !parameters)) {
      writer.attribute(key, Part.EXPRESSION, out);
    } else if (optional) {
      evaluation.resolve(use, key, out);
    } else {
      evaluation.report(
          lookup.resolver.has(Option.LENIENT) ? Kind.LEFT_UNRESOLVED : Kind.DEFERRED_WITHOUT_VALUE,
          "NiFi would read this deferred key as empty (if it is a FlowFile attribute, pass --runtime keep): "
              + lookup.whyMissing(key, Dialect.TEMPLATE),
          use);
      writer.attribute(key, Part.EXPRESSION, out);
    }
  }

  private void asVariable(Entry entry, Text out) {
    String outerSecret = lookup.secret;
    lookup.secret = null;
    Text value = value(entry);
    boolean secret = lookup.secret != null || target.descriptor().sensitive();
    lookup.secret =
        target.descriptor().sensitive() || outerSecret != null ? outerSecret : lookup.secret;
    if (value.isData()) {
      defer(key, value.toString(), secret);
      writer.attribute(key, Part.EXPRESSION, out);
    } else {
      // NiFi does not evaluate what a variable holds.
      evaluation.resolve(use, key, out);
    }
  }

  private void asParameter(Entry entry, Text out) {
    String outerSecret = lookup.secret;
    Text value = value(entry);
    boolean enclosed = use.at().form() == Form.FUNCTIONS || evaluation.expressionDepth > 0;
    boolean sensitive = target.descriptor().sensitive();
    if (value.has(Part.PARAMETER) || (enclosed && (sensitive || !value.isData()))) {
      // A parameter cannot refer to another, and an expression cannot read a sensitive one.
      evaluation.resolve(use, key, out);
      return;
    }
    String name = parameterName();
    if (sensitive || !value.isData()) {
      // NiFi evaluates the value as though it stood in the property.
      boolean withheld = sensitive && lookup.resolver.has(Option.WITHHOLD_SECRETS);
      Target stored = new Target(target.descriptor(), target.group(), false, target.attributes());
      defer(name, withheld ? "" : Escaping.write(value, stored), sensitive);
      lookup.secret = sensitive ? outerSecret : lookup.secret;
      evaluation.needsExpressions |= value.has(Part.EXPRESSION);
      out.append(Part.PARAMETER, "#{" + name + "}");
      return;
    }
    String data = value.toString();
    if (target.expressions() == Expressions.UNKNOWN
        && !enclosed
        && data.matches("(?s).*([$#]\\{|\\$\\$|[$#]$).*")) {
      throw Escaping.unknownSupport(target);
    }
    defer(name, data, false);
    refer(name, target.expressions() == Expressions.EVALUATED && Text.isRisky(data), out);
  }

  /** Only inside an expression does NiFi take a parameter's value exactly as it is. */
  private void refer(String name, boolean exactly, Text out) {
    boolean functions = use.at().form() == Form.FUNCTIONS;
    // After a lone $, as in $1, NiFi's search for parameters misses the next ${, but not one within
    // it.
    boolean miscounted = use.source().replace("$$", "").replace("${", "").indexOf('$') >= 0;
    if (functions || exactly || (miscounted && evaluation.expressionDepth > 0)) {
      String reference = Quoting.parameter(name);
      String subject = miscounted ? "literal(${" + reference + "})" : reference;
      out.append(Part.EXPRESSION, "${" + subject + (functions ? writer.tail(key) : "") + "}");
    } else {
      out.append(Part.PARAMETER, "#{" + name + "}");
    }
  }

  private Text value(Entry entry) {
    Text value = new Text();
    lookup.append(entry, evaluation, value);
    evaluation.needsFeed(value.toString());
    return value;
  }

  private void defer(String name, @Nullable String value, boolean secret) {
    boolean withheld = secret && lookup.resolver.has(Option.WITHHOLD_SECRETS);
    // A secret on its way to a plain property fails the value, and must not be handed out.
    if (secret || lookup.secret == null) {
      evaluation.deferred =
          Evaluation.plus(
              evaluation.deferred,
              new Deferred(
                  name,
                  withheld ? null : value,
                  secret,
                  lookup.resolver.has(Option.DEFER_TO_PARAMETERS)));
    }
  }

  /** The key, with each character that NiFi refuses in a parameter's name spelt in hexadecimal. */
  private String parameterName() {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      boolean allowed = (c < 128 && Character.isLetterOrDigit(c)) || " ._-".indexOf(c) >= 0;
      name.append(allowed ? String.valueOf(c) : "_x" + Integer.toHexString(c) + "_");
    }
    return name.toString();
  }
}
