package io.flowstamp.nifi.internal.history;

import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;

/**
 * A property of a stock type, seen from one release.
 *
 * @param name its key in that release; if not declared there, the last key that it has in any
 * @param displayName how it is shown under that key
 * @param declared false if the release has removed it or does not have it yet
 * @param keys all its keys, in earlier and later releases too
 * @param displayNames how it is shown in any release
 * @param sensitive whether it is sensitive under any key, in any release
 * @param expressions whether it evaluates Expression Language, if the source tells
 * @param clearsState whether a change of its value costs the component its state
 */
public record KnownProperty(
    String name,
    String displayName,
    boolean declared,
    Set<String> keys,
    Set<String> displayNames,
    boolean sensitive,
    Optional<Boolean> expressions,
    boolean clearsState) {
  /** All by which people may know it. */
  public Set<String> names() {
    return Sets.union(keys, displayNames);
  }
}
