package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.nifitext.Destination;
import io.flowstamp.internal.nifitext.Escaping;
import io.flowstamp.internal.nifitext.Quoting;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@code $${key}}, and how NiFi will get at its value. */
record Deferral(Options options, Names names, Destination destination, Use use, String key) {
  /** Whether the key's value goes to NiFi beside the flow. */
  boolean needsValue() {
    return toParameters() || options.has(Option.DEFER_TO_VARIABLES);
  }

  private boolean toParameters() {
    return options.has(Option.DEFER_TO_PARAMETERS);
  }

  /**
   * What stands in the flow for the key; empty where only its value itself will do.
   *
   * @param value null if no layer has the key
   * @param tail the functions after its name
   */
  Optional<Value> write(@Nullable Value value, Supplier<Value> tail) {
    if (key.startsWith(Feed.PREFIX) || !needsValue()) {
      return Optional.of(value == null ? attribute(tail) : value.plus(attribute(tail)));
    } else if (value == null) {
      return withoutValue(tail);
    } else if (value.text().has(Part.HOLE)) {
      return Optional.of(value.withoutText());
    } else if (!toParameters()) {
      // NiFi does not evaluate what a variable holds.
      return value.text().isData() ? Optional.of(variable(value, tail)) : Optional.empty();
    }
    // A parameter cannot refer to another, and an expression cannot read a sensitive one.
    boolean enclosed = use.at().form() == Form.FUNCTIONS || use.scope().enclosed();
    boolean evaluated = isSensitive() || !value.text().isData();
    if (!destination.readsParameters()
        || value.text().has(Part.PARAMETER)
        || (enclosed && evaluated)) {
      return Optional.empty();
    }
    return Optional.of(evaluated ? evaluatedParameter(value) : parameter(value, enclosed, tail));
  }

  private Optional<Value> withoutValue(Supplier<Value> tail) {
    boolean optional = use.at().form() == Form.DEFAULT || use.writer().forMissingSubject() != null;
    if (toParameters() && destination.group().parameters().contains(key)) {
      return Optional.of(reference(key, false, tail));
    } else if (destination.attributes().test(key) || (optional && !toParameters())) {
      return Optional.of(attribute(tail));
    } else if (optional) {
      return Optional.empty();
    }
    Kind kind = options.has(Option.LENIENT) ? Kind.LEFT_UNRESOLVED : Kind.DEFERRED_WITHOUT_VALUE;
    String why = names.whyMissing(key, Dialect.TEMPLATE) + names.nearest(key);
    String message = "NiFi would read this deferred key as empty: " + why;
    return Optional.of(Value.failure(use.problem(kind, message)).plus(attribute(tail)));
  }

  private Value variable(Value value, Supplier<Value> tail) {
    Value deferring = defer(value, key, value.text().toString());
    return deferring.plus(attribute(tail));
  }

  /** NiFi evaluates such a parameter's value as though it stood in the property. */
  private Value evaluatedParameter(Value value) {
    if (value.text().has(Part.EXPRESSION)
        && destination.expressions() == Expressions.NOT_EVALUATED) {
      return value.withoutText().plus(Value.failure(Escaping.notEvaluated()));
    }
    Destination stored =
        new Destination(
            destination.descriptor(), destination.group(), false, destination.attributes());
    String name = Quoting.parameterName(key);
    String text = isSensitive() && withholds() ? "" : Escaping.write(value.text(), stored);
    return defer(value, name, text).into(Text.of(Part.PARAMETER, "#{" + name + "}"));
  }

  private Value parameter(Value value, boolean enclosed, Supplier<Value> tail) {
    String data = value.text().toString();
    if (destination.expressions() == Expressions.UNKNOWN
        && !enclosed
        && data.matches("(?s).*([$#]\\{|\\$\\$|[$#]$).*")) {
      throw Escaping.unknownSupport(destination);
    }
    String name = Quoting.parameterName(key);
    boolean exactly = destination.expressions() == Expressions.EVALUATED && Text.isRisky(data);
    return defer(value, name, data).plus(reference(name, exactly, tail));
  }

  /** What went into the key's value, which now travels beside the flow. */
  private Value defer(Value value, String name, String text) {
    Value reads = value.withoutText();
    if (!isSensitive() && reads.secret() != null) {
      // A secret on its way to a plain property fails the value, and must not be handed out.
      return reads;
    }
    String given = isSensitive() && (withholds() || value.lacksSecret()) ? null : text;
    return reads
        .withSecret(null)
        .deferring(new Deferred(name, given, isSensitive(), toParameters()));
  }

  /** Only inside an expression does NiFi take a parameter's value exactly as it is. */
  private Value reference(String name, boolean exactly, Supplier<Value> tail) {
    boolean functions = use.at().form() == Form.FUNCTIONS;
    // After a lone $, as in $1, NiFi's search for parameters misses the next ${ but not one in it.
    boolean miscounted = use.source().replace("$$", "").replace("${", "").indexOf('$') >= 0;
    if (!functions && !exactly && !(miscounted && use.scope().enclosed())) {
      return Value.of(Text.of(Part.PARAMETER, "#{" + name + "}"));
    }
    String reference = Quoting.parameter(name);
    String subject = miscounted ? "literal(${" + reference + "})" : reference;
    Value rest = functions ? tail.get() : Value.EMPTY;
    return rest.into(Text.of(Part.EXPRESSION, "${" + subject + rest.text() + "}"));
  }

  private Value attribute(Supplier<Value> tail) {
    return attribute(use, key, tail.get(), Part.EXPRESSION, options);
  }

  /** A name of ours that NiFi reads as an attribute or variable. */
  static Value attribute(Use use, String name, Value tail, Part part, Options options) {
    Placeholder p = use.at();
    boolean asTyped = use.built() == null && (p.quotedName() || part == Part.OWN_EXPRESSION);
    String subject =
        asTyped ? use.text(p.body(), p.tail()) : Quoting.name(name, options.language());
    Part written = use.dialect() == Dialect.TEMPLATE ? part : Part.EXPRESSION;
    return tail.into(Text.of(written, "${" + subject + tail.text() + "}"));
  }

  private boolean isSensitive() {
    return destination.descriptor().sensitive();
  }

  private boolean withholds() {
    return options.has(Option.WITHHOLD_SECRETS);
  }
}
