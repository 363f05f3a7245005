package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a deployment leaves for the next one, at the end of a group's comments or a parameter's
 * description. Both are written in the same request as what they describe.
 *
 * @param given the digest of what was deployed, secrets aside
 * @param secrets the {@link Seal} of the secrets that were deployed
 * @param settings the digest of the group's {@link Settings} afterwards; empty until then
 * @param paused the REST paths of what a deployment has stopped and not yet started again
 */
record Mark(String given, String secrets, String settings, List<String> paused) {
  static final Mark UNFINISHED = new Mark("", "", "", List.of());

  private static final Pattern WRITTEN =
      Pattern.compile("\\n?\\[flowstamp (\\w*):(\\w*):(\\w*):([\\w/,-]*)]");

  static Optional<Mark> in(String text) {
    Matcher found = WRITTEN.matcher(text);
    if (!found.find()) {
      return Optional.empty();
    }
    List<String> paused = Splitter.on(',').omitEmptyStrings().splitToList(found.group(4));
    return Optional.of(new Mark(found.group(1), found.group(2), found.group(3), paused));
  }

  /** The people's own part of a text. */
  static String without(String text) {
    return WRITTEN.matcher(text).replaceAll("");
  }

  static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 24);
  }

  boolean finished() {
    return !settings.isEmpty();
  }

  /** The text with this mark in place of any other. */
  String onto(String text) {
    String own = without(text);
    return "%s%s[flowstamp %s:%s:%s:%s]"
        .formatted(
            own, own.isEmpty() ? "" : "\n", given, secrets, settings, String.join(",", paused));
  }
}
