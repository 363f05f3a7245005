package io.flowstamp.feeds.internal.inspect;

import com.google.common.collect.Iterables;
import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  void unread(Resolution stamping, @Nullable Feed feed, Consumer<Problem> findings) {
    // A feed that was refused whole has no layers to look at.
    if (contexts.isEmpty() || (stamping.failed() && stamping.outcomes().isEmpty())) {
      return;
    }
    Config config = resolver.configFor(feed == null ? NO_FEED : feed);
    for (Component context : contexts) {
      for (Property parameter : context.properties()) {
        Entry key = Config.isRule(parameter.key()) ? null : config.entry(parameter.key());
        if (key != null
            && differs(key, context, parameter, stamping, feed)
            && !isRead(key, stamping)) {
          String message =
              "nothing reads %1$s, and the parameter of that name has another value; to set it, write nifi.parameter.%1$s";
          findings.accept(
              Problem.of(
                      Kind.UNPREFIXED_KEY,
                      context + " / " + parameter,
                      message.formatted(key.key()))
                  .from(key.origin()));
        }
      }
    }
  }

  /** Whoever gives the parameter a rule has chosen its value. */
  private boolean differs(
      Entry key, Component context, Property parameter, Resolution stamping, @Nullable Feed feed) {
    Optional<Change> change = Subject.changeOf(context, parameter.key(), stamping);
    String has = change.isPresent() ? change.get().after() : parameter.value();
    return change.filter(it -> it.source().rank().isRule()).isEmpty()
        && !Objects.toString(has, "").equals(valueOf(key, feed));
  }

  private String valueOf(Entry key, @Nullable Feed feed) {
    if (key.isPlain()) {
      return key.rawValue();
    }
    Change value =
        Iterables.getOnlyElement(
            resolver.explainKeys(it -> it.key().equals(key.key()), feed).values());
    return Objects.toString(value.after(), key.rawValue());
  }

  private static boolean isRead(Entry key, Resolution stamping) {
    return stamping.outcomes().stream()
        .flatMap(change -> change.references().stream())
        .anyMatch(read -> read.name().equals(key.key()));
  }
}
