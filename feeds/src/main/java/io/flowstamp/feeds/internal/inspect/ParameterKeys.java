package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys that were meant to set a parameter, and do not.
 *
 * @param contexts the flow's parameter contexts
 */
record ParameterKeys(List<Component> contexts, Resolver resolver) {
  private static final Feed NO_FEED = Feed.of(Map.of());

  static ParameterKeys of(Flow flow, Resolver resolver) {
    return new ParameterKeys(
        flow.components().stream().filter(it -> it.role() == Component.Role.PARAMETERS).toList(),
        resolver);
  }

  void unread(Stamping stamping, Consumer<Problem> findings) {
    if (contexts.isEmpty()) {
      return;
    }
    Config config = resolver.configFor(stamping.feed == null ? NO_FEED : stamping.feed);
    for (Component context : contexts) {
      for (Property parameter : context.properties()) {
        Entry key = Config.isRule(parameter.key()) ? null : config.entry(parameter.key());
        if (key != null
            && !stamping.read().contains(key.key())
            && differs(key, context, parameter, stamping)) {
          String message =
              "nothing reads "
                  + key.key()
                  + ", and the parameter of that name has another value; to set it, write nifi.parameter."
                  + key.key();
          findings.accept(
              Problem.of(Kind.UNPREFIXED_KEY, context + " / " + parameter, message)
                  .from(key.origin()));
        }
      }
    }
  }

  private boolean differs(Entry key, Component context, Property parameter, Stamping stamping) {
    Change change = stamping.changesOf(context).get(parameter.key());
    String has = change == null ? parameter.value() : change.after();
    // Whoever gives the parameter a rule has chosen its value.
    return (change == null || !change.source().rank().isRule())
        && !Objects.toString(has, "").equals(valueOf(key, stamping.feed));
  }

  private String valueOf(Entry key, @Nullable Feed feed) {
    Change value =
        key.isPlain()
            ? null
            : resolver.explainKeys(it -> it.key().equals(key.key()), feed).get(key.key());
    return Objects.toString(value == null ? null : value.after(), key.rawValue());
  }
}
