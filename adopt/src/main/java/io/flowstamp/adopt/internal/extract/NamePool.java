package io.flowstamp.adopt.internal.extract;

import com.google.common.base.CaseFormat;
import io.flowstamp.internal.kylo.SystemName;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Hands out names, each once. Case does not tell two apart, since not every file system does. */
final class NamePool {
  private static final int MOST_WORDS = 8;

  private final Set<String> taken = new HashSet<>();

  NamePool(Collection<String> reserved) {
    reserved.forEach(this::take);
  }

  /** This name, with a number if it is taken. */
  String claim(String name) {
    return take(name)
        ? name
        : withNumber(name + (name.contains("_") ? "_" : name.contains("-") ? "-" : ""));
  }

  /** A name that people read, with a space and a number if it is taken. */
  String numbered(String name) {
    return take(name) ? name : withNumber(name + " ");
  }

  private String withNumber(String stem) {
    int number = 2;
    while (!take(stem + number)) {
      number++;
    }
    return stem + number;
  }

  private boolean take(String name) {
    return taken.add(name.toLowerCase(Locale.ROOT));
  }

  /** The words of a name in lower case, without what stands in brackets. */
  static List<String> words(String name) {
    String spaced =
        name.replace("NiFi", "Nifi")
            .replaceAll("(?<=.)\\(.*?\\)", " ")
            .replaceAll("(?<=\\p{Lu}{2})s\\b", "S")
            .replaceAll("[^\\p{L}\\p{N}\\p{M}]+", " ");
    return Stream.of(SystemName.of(spaced).split("_")).filter(word -> !word.isEmpty()).toList();
  }

  /** Such as {@code input-directory}. */
  static String hyphenated(String name) {
    return String.join("-", words(name).stream().distinct().limit(MOST_WORDS).toList());
  }

  /** Such as {@code inputDirectory}. */
  static String camel(String name) {
    return CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, hyphenated(name));
  }
}
