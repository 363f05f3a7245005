package io.flowstamp.config;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.flowstamp.metadata.Feed;
import java.util.Locale;
import java.util.Set;

/**
 * What {@code flowstamp.secrets} lists.
 *
 * @param names as they are written
 * @param fields those of them that are a feed's, each in the form that all its spellings share
 */
record SecretList(Set<String> names, Set<String> fields) {
  static final SecretList EMPTY = new SecretList(Set.of(), Set.of());

  static SecretList of(Set<String> names) {
    return new SecretList(
        names,
        names.stream()
            .filter(name -> name.startsWith(Feed.PREFIX))
            .map(SecretList::path)
            .collect(toUnmodifiableSet()));
  }

  /** Whether a name is listed, or is an item of a listed key, or lies within a listed field. */
  boolean covers(String name) {
    if (names.isEmpty()) {
      return false;
    } else if (name.startsWith(Feed.PREFIX)) {
      return !fields.isEmpty() && coversField(path(name));
    }
    return names.contains(name)
        || (name.endsWith("]") && names.contains(name.replaceFirst("(\\[\\d+])+$", "")));
  }

  private boolean coversField(String path) {
    for (String field : fields) {
      if (path.startsWith(field)) {
        return true;
      }
    }
    return false;
  }

  /** The steps of a field without positions, each with a dot after it. A header has any case. */
  private static String path(String field) {
    StringBuilder path = new StringBuilder(field.length() + 1);
    boolean inPosition = false;
    for (char c : (field.toLowerCase(Locale.ROOT) + '.').toCharArray()) {
      if (c == '[' || c == ']' || c == '.') {
        inPosition = c == '[';
        path.append(path.charAt(path.length() - 1) == '.' ? "" : ".");
      } else if (!inPosition) {
        path.append(c);
      }
    }
    return path.toString();
  }
}
