package io.flowstamp.review.internal.compare;

import com.google.common.collect.Iterables;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The lines to blame for a difference.
 *
 * @param written lines of the second version that are new or say something else
 * @param dropped lines of the first version that no longer have a say
 */
public record Causes(List<Line> written, List<Line> dropped) {
  /**
   * One of them.
   *
   * @param key the key, rule or field that it gives; empty in a flow, and for a whole entry
   */
  public record Line(Location place, String key) {}

  /** A line of the second version. */
  public static Causes written(Location line, String key) {
    return new Causes(List.of(new Line(line, key)), List.of());
  }

  /** The same, of a flow or a whole entry. */
  public static Causes written(Location line) {
    return written(line, "");
  }

  private static Causes written(Source source) {
    return written(source.origin(), keyOf(source));
  }

  /** A line of the first version. */
  public static Causes dropped(Location line, String key) {
    return new Causes(List.of(), List.of(new Line(line, key)));
  }

  /** The same, of a flow or a whole entry. */
  public static Causes dropped(Location line) {
    return dropped(line, "");
  }

  private static Causes dropped(Source source) {
    return dropped(source.origin(), keyOf(source));
  }

  private static String keyOf(Source source) {
    return source.rank().isRuleOrFeed() ? source.label() : "";
  }

  /**
   * Whether two values are made of the same texts, which is all there is to say of unknown ones.
   */
  static boolean sameTexts(VersionValue before, VersionValue after) {
    return texts(before).equals(texts(after));
  }

  private static List<?> texts(VersionValue value) {
    Change change = value.change();
    return change == null
        ? Arrays.asList(value.property().value())
        : List.of(
            change.typedText(change.source()),
            Maps.transformValues(reads(change), read -> value.typed(change, read)));
  }

  static Causes of(VersionValue before, VersionValue after) {
    Change was = before.change();
    Change is = after.change();
    if (is == null) {
      return was == null || isTemplate(was.source())
          ? written(after.line())
          : dropped(was.source());
    }
    if (was == null) {
      return written(is.source());
    }
    if (!offer(was, was.source()).equals(offer(is, is.source()))) {
      boolean uncovered = beats(was, is) && !beats(is, was);
      return uncovered ? dropped(was.source()) : written(is.source());
    }
    return ofReads(before, was, after, is);
  }

  private static Causes ofReads(VersionValue before, Change was, VersionValue after, Change is) {
    Map<String, Reference> earlier = reads(was);
    Map<String, Reference> later = reads(is);
    List<Line> written = new ArrayList<>();
    List<Line> dropped = new ArrayList<>();
    for (Reference now : later.values()) {
      Reference old = earlier.get(now.name());
      if (old == null || before.typed(was, old).equals(after.typed(is, now))) {
        continue;
      }
      // With one layer fewer, what shows is a line that was there all along.
      if (now.overrides().size() < old.overrides().size()) {
        dropped.add(lineOf(old, before));
      } else {
        written.add(lineOf(now, after));
      }
    }
    // Names that come and go mostly follow from an edit above; if not, a default is involved.
    if (written.isEmpty() && dropped.isEmpty()) {
      MapDifference<String, Reference> reads = Maps.difference(earlier, later);
      reads.entriesOnlyOnRight().values().forEach(read -> written.add(lineOf(read, after)));
      reads.entriesOnlyOnLeft().values().forEach(read -> dropped.add(lineOf(read, before)));
    }
    return written.isEmpty() && dropped.isEmpty()
        ? written(is.source())
        : new Causes(written.stream().distinct().toList(), dropped.stream().distinct().toList());
  }

  private static Map<String, Reference> reads(Change change) {
    Map<String, Reference> reads = new LinkedHashMap<>();
    change.references().forEach(read -> reads.put(read.name(), read));
    return reads;
  }

  private static boolean isTemplate(Source source) {
    return source.rank() == Rank.TEMPLATE || source.rank() == Rank.CONFIG_REFERENCE;
  }

  private static List<String> offer(Change change, Source source) {
    return List.of(source.label(), change.typedText(source));
  }

  /** Whether the winner of the other version is among the losers of this one. */
  private static boolean beats(Change change, Change other) {
    List<String> rival = offer(other, other.source());
    return Iterables.any(change.lost(), loser -> offer(change, loser).equals(rival));
  }

  private static Line lineOf(Reference read, VersionValue reader) {
    Location place =
        Optional.ofNullable(read.origin())
            .or(() -> reader.feed().map(feed -> feed.originOf(feed.field(read.name()))))
            .orElseGet(reader::line);
    return new Line(place, read.name());
  }
}
