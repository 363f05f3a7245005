package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Problem.Excerpt;
import io.flowstamp.resolve.Lookup.Chain;
import io.flowstamp.resolve.Lookup.Found;
import io.flowstamp.resolve.Text.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates one value: decides whose each placeholder is, and resolves those of design time. */
final class Evaluation {
  private static final int MOST_PROBLEMS = 20;

  /**
   * A placeholder in its text.
   *
   * @param built its name, if placeholders built it
   */
  record Use(String source, Placeholder at, Dialect dialect, @Nullable Text built) {
    String text(int from, int to) {
      return source.substring(from, to);
    }
  }

  final Lookup lookup;
  final Target target;
  private final boolean shared;

  /** Found so far, without their place. */
  List<Problem> problems = List.of();

  List<Deferred> deferred = List.of();

  /** Whether a parameter that the value refers to holds an expression. */
  boolean needsExpressions;

  /** How many expressions enclose the text being built. */
  int expressionDepth;

  Evaluation(Lookup lookup, Target target) {
    this.lookup = lookup;
    this.target = target;
    this.shared = lookup.resolver.has(Option.SHARED);
  }

  void template(Template template, Dialect dialect, Text out) {
    range(
        template.source(),
        template.placeholders(),
        0,
        template.source().length(),
        dialect,
        dialect != Dialect.TEMPLATE,
        out);
  }

  void entry(Entry entry, Text out) {
    if (entry.slip().isPresent()) {
      report(Kind.MISTYPED_LINE, entry.key() + ": " + entry.slip().get(), null);
    } else if (entry.layer() == Entry.Layer.FEED
        && lookup.feed != null
        && !lookup.feed.isTrusted()) {
      template(Template.parse(entry.rawValue()), Dialect.UNTRUSTED, out);
    } else if (Entry.isEncrypted(entry.rawValue())) {
      decrypt(entry.key(), entry.rawValue(), out);
    } else {
      template(entry.template(), Dialect.CONFIGURATION, out);
    }
  }

  void decrypt(String name, String value, Text out) {
    try {
      out.data(lookup.resolver.decrypt(value.substring(value.indexOf('}') + 1)));
    } catch (IllegalArgumentException e) {
      report(Kind.UNDECRYPTABLE, name + " is a {cipher} value, and " + e.getMessage(), null);
    }
  }

  /** Evaluates part of a text. Its literal parts are data, or else the template's own. */
  void range(
      String source,
      List<Placeholder> placeholders,
      int from,
      int to,
      Dialect dialect,
      boolean data,
      Text out) {
    TypedText typed = data && dialect != Dialect.UNTRUSTED ? new TypedText(this, out) : null;
    int at = from;
    for (int i = 0; i <= placeholders.size(); i++) {
      Placeholder p = i < placeholders.size() ? placeholders.get(i) : null;
      if (p != null && (p.start() < from || p.start() >= to)) {
        continue;
      }
      int end = p == null ? to : p.start();
      if (at < end && typed != null) {
        typed.append(source.substring(at, end));
      } else if (at < end && data) {
        out.data(source.substring(at, end));
      } else if (at < end) {
        out.source(source, at, end);
      }
      if (p != null) {
        placeholder(source, p, dialect, out);
        at = p.end();
      }
    }
  }

  void placeholder(String source, Placeholder p, Dialect dialect, Text out) {
    String name = p.name();
    // Most are a plain name that has a value, and nothing below would decide otherwise.
    boolean plain =
        p.form() == Form.NAME
            && p.dollars() == 1
            && !p.quotedName()
            && dialect == Dialect.TEMPLATE
            && !shared;
    if (!plain
        || name == null
        || Config.isRule(name)
        || lookup.append(name, false, this, out) == Found.MISSING) {
      decide(source, p, dialect, out);
    }
  }

  private void decide(String source, Placeholder p, Dialect dialect, Text out) {
    // What $nifi{…} holds is template text, whoever wrote it.
    Use use = new Use(source, p, p.dollars() == 0 ? Dialect.TEMPLATE : dialect, null);
    String name = p.name();
    if (p.form() == Form.UNCLOSED) {
      unclosed(use, out);
    } else if (dialect == Dialect.UNTRUSTED && !readsOnlyAField(p)) {
      report(Kind.UNTRUSTED_FEED, "this feed may use only plain ${metadata.…} placeholders", use);
    } else if (p.form() == Form.EXPRESSION || (p.quotedName() && p.dollars() <= 1)) {
      foreign(use, out);
    } else if (name != null) {
      named(use, name, out);
    } else {
      buildName(use, out);
    }
  }

  private static boolean readsOnlyAField(Placeholder p) {
    return p.dollars() == 1
        && p.form() != Form.FUNCTIONS
        && !p.quotedName()
        && p.name() != null
        && p.name().startsWith(Feed.PREFIX);
  }

  private void unclosed(Use use, Text out) {
    Placeholder p = use.at();
    String rest = use.text(p.nameStart(), Math.min(use.source().length(), p.nameStart() + 200));
    if (p.dollars() == 0) {
      report(Kind.MALFORMED_PLACEHOLDER, "$nifi{ is not closed; add }", use);
    } else if (p.dollars() <= 2 && Lookup.hasPrefix(rest)) {
      report(
          Kind.MALFORMED_PLACEHOLDER,
          "${" + rest.split("[^\\w.-]", 2)[0] + " is not closed; add } or a missing quote",
          use);
    } else if (use.dialect() == Dialect.TEMPLATE) {
      out.source(use.source(), p.start(), p.end());
      out.markUnclosed();
    } else {
      out.data(use.text(p.start(), p.end()));
    }
  }

  private void buildName(Use bare, Text out) {
    Placeholder p = bare.at();
    Text built = new Text();
    String outerSecret = lookup.secret;
    int unresolved = lookup.unresolved;
    lookup.secret = null;
    range(bare.source(), p.nested(), p.nameStart(), p.nameEnd(), bare.dialect(), false, built);
    String secret = lookup.secret;
    lookup.secret = outerSecret;
    Use use = new Use(bare.source(), p, bare.dialect(), built);
    String name = built.toString();
    if (secret != null) {
      report(Kind.SECRET_LEAK, "the secret " + secret + " cannot be part of a name", use);
    } else if (lookup.unresolved > unresolved || needsFeed(name)) {
      out.append(Part.OWN_EXPRESSION, use.text(p.start(), p.end()));
    } else if (built.isData()) {
      named(use, name, out);
    } else if (Lookup.hasPrefix(name)
        && !p.quotedName()
        && (p.dollars() == 1 || p.dollars() == 2)) {
      report(
          Kind.MALFORMED_PLACEHOLDER,
          "the name " + name + " is not known until run time, too late to look it up",
          use);
    } else {
      foreign(use, out);
    }
  }

  /** Whether a text has holes for a feed to fill, so that nothing can be decided by it yet. */
  boolean needsFeed(String text) {
    boolean open = lookup.draft != null && lookup.draft.abandonIfIn(text);
    lookup.unresolved += open ? 1 : 0;
    return open;
  }

  private void named(Use use, String name, Text out) {
    Placeholder p = use.at();
    if (p.dollars() == 0) {
      foreign(use, out);
    } else if (p.dollars() > 1) {
      escaped(use, name, out);
    } else if (name.isEmpty() && use.dialect() != Dialect.TEMPLATE) {
      out.data(use.text(p.start(), p.end()));
    } else if (use.dialect() == Dialect.TEMPLATE && !lookup.isDesignTime(name)) {
      foreign(use, out);
    } else if (shared && name.startsWith(Feed.PREFIX)) {
      new NifiWriter(this, use).attribute(name, Part.OWN_EXPRESSION, out);
    } else if (p.form() == Form.FUNCTIONS
        && use.dialect() == Dialect.TEMPLATE
        && target.attributes().test(name)) {
      foreign(use, out);
    } else {
      resolve(use, name, out);
    }
  }

  private void escaped(Use use, String name, Text out) {
    Placeholder p = use.at();
    boolean ours = lookup.isDesignTime(name);
    if (name.isEmpty() || (p.form() == Form.DEFAULT && !ours)) {
      asText(use, p.start(), out);
    } else if (p.dollars() % 2 == 0 && ours) {
      out.source(use.source(), p.start() + 2, p.body() - 1);
      new Deferral(this, use, name).write(out);
    } else {
      if (p.dollars() == 2
          && use.built() == null
          && use.dialect() == Dialect.TEMPLATE
          && lookup.chain == null) {
        report(
            Kind.NEEDLESS_ESCAPE,
            name + " is NiFi's name anyway, so one $ goes; for NiFi's own escape write $$${…}",
            use);
      }
      foreign(use, out);
    }
  }

  /** A placeholder that is not resolved here, though some within it may be. */
  private void foreign(Use use, Text out) {
    Placeholder p = use.at();
    int from = p.dollars() == 1 ? p.start() : p.start() + 1;
    if (p.dollars() == 0) {
      new NifiWriter(this, use).own(out);
    } else if (use.dialect() == Dialect.CONFIGURATION && p.dollars() == 1) {
      report(
          Kind.MISSING_KEY, "this is no key; to leave an expression for NiFi, write $nifi{…}", use);
    } else if (p.dollars() == 1 && p.nested().isEmpty()) {
      out.append(
          p.form() == Form.DEFAULT ? Part.SOURCE : Part.OWN_EXPRESSION, use.text(from, p.end()));
    } else if (p.form() == Form.DEFAULT || (p.body() - from) % 2 == 1) {
      asText(use, from, out);
    } else if (target.expressions() == Expressions.NOT_EVALUATED && !p.nested().isEmpty()) {
      // A script's own ${…}: NiFi's quoting would mean nothing there.
      out.append(Part.OWN_EXPRESSION, use.text(from, p.body()));
      asText(use, p.body(), out);
    } else {
      out.source(use.source(), from, p.body() - 2);
      new NifiWriter(this, use).own(out);
    }
  }

  private void asText(Use use, int from, Text out) {
    Placeholder p = use.at();
    Text built = use.built();
    if (built != null) {
      out.source(use.source(), from, p.nameStart());
      out.append(built, 0, built.length());
    }
    range(
        use.source(),
        p.nested(),
        built == null ? from : p.nameEnd(),
        p.end(),
        use.dialect(),
        false,
        out);
  }

  /** Gives a design-time name its value, its default, or the result of its functions. */
  void resolve(Use use, String name, Text out) {
    Form form = use.at().form();
    if (form == Form.FUNCTIONS) {
      new NifiWriter(this, use).functions(name, out);
      return;
    }
    Found found = find(use, name, out);
    if (form == Form.DEFAULT
        && (found == Found.MISSING || found == Found.OPTIONAL)
        && !lacksFeed(name)) {
      fallback(use, name, out);
    } else if (found == Found.MISSING) {
      missing(use, name, out);
    }
  }

  Found find(Use use, String name, Text out) {
    // An untrusted feed must not choose which variable of the environment is read.
    boolean steered = use.built() != null && lookup.feed != null && !lookup.feed.isTrusted();
    return lookup.append(name, use.dialect() == Dialect.CONFIGURATION && !steered, this, out);
  }

  boolean lacksFeed(String name) {
    return lookup.feed == null && name.startsWith(Feed.PREFIX);
  }

  void fallback(Use use, String name, Text out) {
    Placeholder p = use.at();
    // To Spring, and so in configuration, the dash of ${n:-1} belongs to the default.
    boolean dash =
        use.source().charAt(p.tail() + 1) == '-'
            && (use.dialect() != Dialect.CONFIGURATION
                || name.startsWith(Feed.PREFIX)
                || p.dollars() > 1);
    int from = out.length();
    range(
        use.source(), p.nested(), p.tail() + (dash ? 2 : 1), p.end() - 1, use.dialect(), true, out);
    lookup.taint(
        name, out.length() > from && lookup.config.isSecret(name) && !out.isParameterFrom(from));
  }

  void missing(Use use, String name, Text out) {
    Placeholder p = use.at();
    Kind kind = name.startsWith(Feed.PREFIX) ? Kind.MISSING_FIELD : Kind.MISSING_KEY;
    boolean whole = p.end() - p.start() == use.source().length();
    // What looks like a name in the middle of a password is part of that password.
    boolean hidden =
        withinSecret() && !whole && !Lookup.hasPrefix(name) && !Secrets.readsAsSecret(name);
    if (problems.size() < MOST_PROBLEMS) {
      String why =
          hidden
              ? "a ${…} within this secret names no key; if it is part of the secret, take the secret from an environment variable or {cipher}"
              : lookup.whyMissing(name, use.dialect());
      report(lookup.resolver.has(Option.LENIENT) ? Kind.LEFT_UNRESOLVED : kind, why, use);
    }
    lookup.unresolved++;
    out.append(Part.SOURCE, use.text(p.start(), p.end()));
  }

  boolean failed() {
    return !problems.isEmpty() && problems.stream().anyMatch(Problem::isError);
  }

  boolean withinSecret() {
    return target.descriptor().sensitive() || (lookup.chain != null && lookup.chain.secret());
  }

  void report(Kind kind, String message, @Nullable Use use) {
    lookup.unresolved += kind == Kind.NEEDLESS_ESCAPE ? 0 : 1;
    Chain chain = lookup.chain;
    Location origin = chain == null ? null : chain.entry().origin();
    // The rest of the text may hold a secret, be it only as a default.
    boolean shown = use != null && !withinSecret() && !Secrets.hasSecretDefault(use.source());
    Excerpt excerpt =
        use != null && shown
            ? Excerpt.of(
                use.source(),
                use.at().nameStart(),
                Math.max(use.at().nameEnd(), use.at().nameStart()))
            : null;
    String within = chain == null || use == null ? "" : "in " + chain.entry().key() + ": ";
    Problem problem = new Problem(kind, kind.severity(), "", within + message, origin, excerpt);
    if (problem.isError()
        ? problems.stream().filter(Problem::isError).count() < MOST_PROBLEMS
        : problems.size() < MOST_PROBLEMS) {
      add(problem);
    }
  }

  void add(Problem problem) {
    problems = plus(problems, problem);
  }

  static <T> List<T> plus(List<T> list, T item) {
    List<T> grown = list.isEmpty() ? new ArrayList<>() : list;
    if (!grown.contains(item)) {
      grown.add(item);
    }
    return grown;
  }
}
