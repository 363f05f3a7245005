package io.flowstamp.internal.secrets;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds credentials within a text by what stands around them. Each pattern takes linear time. */
final class Credentials {
  /** The first group of each is a credential. */
  private static final List<Pattern> FORMS =
      Stream.of(
              // The password of a URL may hold any character, but a port is no password.
              "://[^\\s/:]{0,200}:(?!\\d+[/?;,])(\\S{1,500})@",
              "https?://([^\\s/:@]{16,500})@",
              "jdbc:oracle:\\w+:[^\\s/@]{1,200}/(\\S{1,500})@",
              "hooks\\.slack\\.com/services/(\\S+)",
              "(?i)\\b(?:authorization|cookie|x-[\\w-]{0,40}(?:key|token|secret)): *([^\\r\\n\"']+)",
              "\\b(?:Bearer|Basic) (?=[a-zA-Z/+]*+[\\d=._-])([\\w.~+/=-]{6,})",
              "(?i)--(?:password|passphrase|token|secret)[ ;]([^\\s;]+)",
              "(?i)<(?:password|secret|token)>([^<]+)",
              "PRIVATE KEY-----([^-]{20,})")
          .map(Pattern::compile)
          .toList();

  /** A name as in a query or a connection string, or as a field of JSON. */
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w.-])([\\w.-]{1,80}+)(?: ?= ?|\" ?: ?)");

  private static final Pattern QUOTED =
      Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)|'([^']*+)|\\{(.*?)(?:}(?:;|$)|$)");
  private static final Pattern UP_TO_SEMICOLON = Pattern.compile("([^;\\r\\n]*+)");
  private static final Pattern WORD = Pattern.compile("([^\\s&]*+)");

  /** Names that mean a credential only in a URL. */
  private static final Pattern SIGNATURE =
      Pattern.compile("(?i)[?&](key|appid|servicekey|code|sig|.*signature)");

  private static final Pattern ONLY_A_NAME =
      Pattern.compile("((Bearer|Basic) )?[$#]+\\{[^:}]*}|…?");

  private Credentials() {}

  static List<Range<Integer>> in(String text) {
    RangeSet<Integer> found = TreeRangeSet.create();
    for (Pattern form : FORMS) {
      form.matcher(text).results().forEach(match -> add(match, found));
    }
    Matcher name = NAME.matcher(text);
    for (int at = 0; name.find(at); ) {
      at = name.end();
      String lead = text.substring(Math.max(0, name.start() - 1), name.end(1));
      if (Secrets.looksSecret(name.group(1)) || SIGNATURE.matcher(lead).matches()) {
        MatchResult value = valueAt(text, at, lead.charAt(0));
        add(value, found);
        at = value.end();
      }
    }
    return List.copyOf(found.asRanges());
  }

  // In a connection string a value may hold spaces and ampersands, and ends at a semicolon.
  private static MatchResult valueAt(String text, int start, char beforeName) {
    Matcher value = QUOTED.matcher(text).region(start, text.length());
    if (!value.lookingAt()) {
      boolean query = beforeName == '?' || beforeName == '&';
      value
          .usePattern(UP_TO_SEMICOLON)
          .region(start, Math.min(text.length(), start + 2_000))
          .lookingAt();
      if (query || (beforeName != ';' && !text.startsWith(";", value.end()))) {
        value.usePattern(WORD).region(start, text.length()).lookingAt();
      }
    }
    return value;
  }

  private static void add(MatchResult match, RangeSet<Integer> found) {
    for (int group = 1; group <= match.groupCount(); group++) {
      if (match.group(group) != null && !isOnlyAName(match.group(group))) {
        found.add(Range.closedOpen(match.start(group), match.end(group)));
      }
    }
  }

  /** Whether a value is empty, or one placeholder or parameter, which gives nothing away. */
  static boolean isOnlyAName(String value) {
    return ONLY_A_NAME.matcher(value).matches();
  }
}
