package io.flowstamp.flowtest.internal.suite;

import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;

/** Resolves the design-time placeholders in a test's texts. All else is text, NiFi's syntax too. */
final class TestTexts {
  private final Resolver resolver;
  private final @Nullable Feed feed;
  private final Set<String> credentials = new HashSet<>();
  private final Set<String> lacking = new LinkedHashSet<>();
  private final StringSubstitutor substitutor =
      new StringSubstitutor(this::valueOf)
          .setEscapeChar('\0')
          .setValueDelimiterMatcher(null)
          .setEnableSubstitutionInVariables(true)
          .setDisableSubstitutionInValues(true);

  TestTexts(Resolver resolver, @Nullable Feed feed) {
    this.resolver = resolver;
    this.feed = feed;
  }

  /**
   * The text with its values.
   *
   * @throws FlowstampException if a name is missing, or is that of a secret
   */
  String resolve(String text) {
    return text.contains("${") ? substitutor.replace(text) : text;
  }

  /** Those that the texts have read so far. */
  Set<String> credentials() {
    return credentials;
  }

  /** The placeholders, since this was last asked, that gave a mask for want of a credential. */
  List<String> takeLacking() {
    List<String> taken = List.copyOf(lacking);
    lacking.clear();
    return taken;
  }

  private String valueOf(String inner) {
    String placeholder = "${" + inner + "}";
    Change value = explained(inner);
    if (value == null) {
      return placeholder;
    } else if (Problem.anyError(value.problems())) {
      throw new FlowstampException(value.problems().stream().filter(Problem::isError).toList());
    } else if (value.isSecret()) {
      throw new FlowstampException(
          Kind.SECRET_LEAK, "", placeholder + " is a secret, which a FlowFile would show");
    }
    credentials.addAll(value.credentials());
    if (value.problems().stream().anyMatch(it -> it.kind() == Kind.MISSING_SECRET)) {
      lacking.add(placeholder);
    }
    try {
      // The resolver has escaped the value for NiFi.
      return NifiExpressions.run(Objects.toString(value.after(), ""), true, Map.of(), Map.of());
    } catch (IllegalArgumentException e) {
      throw new FlowstampException(
          Kind.INVALID_EXPRESSION, "", placeholder + ": " + e.getMessage());
    }
  }

  private @Nullable Change explained(String inner) {
    if (inner.startsWith("config.") || inner.startsWith("metadata.")) {
      return resolver.explain("${" + inner + "}", feed);
    }
    // Only the resolver knows which other names are keys of the configuration.
    String name = inner.split(":", 2)[0];
    boolean key =
        name.matches("[\\w.-]+")
            && !resolver.explain("${" + name + "}", feed).references().isEmpty();
    return key ? resolver.explain("${" + inner + "}", feed) : null;
  }
}
