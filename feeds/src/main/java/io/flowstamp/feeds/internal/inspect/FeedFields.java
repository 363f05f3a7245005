package io.flowstamp.feeds.internal.inspect;

import static io.flowstamp.feeds.internal.inspect.SteeringFields.NESTED;
import static io.flowstamp.feeds.internal.inspect.SteeringFields.TOP;

import com.google.common.base.CharMatcher;
import io.flowstamp.flow.Component;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the entries that were meant to steer a feed, and would be taken for mere fields. */
final class FeedFields {
  private static final int REMEMBERED = 10_000;
  private static final CharMatcher SEPARATOR = CharMatcher.anyOf("_- .");

  private final Flow flow;

  // The feeds of a list have much the same fields.
  private final Set<String> harmless = ConcurrentHashMap.newKeySet();

  FeedFields(Flow flow) {
    this.flow = flow;
  }

  void slips(Stamping stamping, Consumer<Problem> findings) {
    Feed feed = stamping.feed;
    if (feed == null) {
      return;
    }
    feed.data()
        .forEachField(
            (name, value) -> {
              String mend =
                  name.equals("nifi") && value.isContainer()
                      ? "; rules go under its config"
                      : offer(name);
              if (!mend.isEmpty() && !isRead(name, stamping)) {
                String message = "nothing reads the feed's " + name + mend;
                findings.accept(
                    Problem.of(Kind.UNMATCHED_FEED_ENTRY, feed.originOf(value), message));
              }
            });
  }

  private String offer(String name) {
    if (harmless.contains(name) || TOP.contains(name)) {
      return "";
    }
    String joined = SEPARATOR.removeFrom(name);
    List<String> meant =
        Stream.concat(
                Stream.concat(TOP.stream(), NESTED.stream()).filter(it -> isNear(joined, it)),
                NESTED.stream().filter(it -> it.equalsIgnoreCase("schedule." + joined)))
            .toList();
    if (meant.isEmpty() && harmless.size() < REMEMBERED) {
      harmless.add(name);
    }
    return Nearest.offer(meant);
  }

  private static boolean isNear(String typed, String entry) {
    String real = SEPARATOR.removeFrom(entry);
    // Only by their spelling for the nested ones: a deployStage is a field of its own.
    return typed.equalsIgnoreCase(real) || (TOP.contains(entry) && Nearest.isSlip(typed, real));
  }

  void deployEntry(Stamping stamping, Consumer<Problem> findings) {
    try {
      if (stamping.feed != null) {
        DeployEntry.of(stamping.feed);
      }
    } catch (FlowstampException e) {
      e.problems().stream().filter(any -> !isRead("deploy", stamping)).forEach(findings);
    }
  }

  /** Whether a value reads a field, or would if no rule replaced it. */
  boolean isRead(String field, Stamping stamping) {
    Predicate<String> reads =
        Pattern.compile(Pattern.quote(Feed.PREFIX + field) + "(?![\\w-])").asPredicate();
    return stamping.read().stream().anyMatch(reads)
        || flow.components().stream().flatMap(FeedFields::texts).anyMatch(reads);
  }

  private static Stream<String> texts(Component component) {
    return Stream.concat(
        Stream.concat(component.properties().stream(), component.texts().stream())
            .map(it -> String.valueOf(it.value())),
        component.settings().values().stream());
  }
}
