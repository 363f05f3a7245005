package io.flowstamp.review;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.html.HtmlEscapers;
import java.util.stream.Collectors;

/** Writes users' text so that it can be no markup, link or mention. */
final class Markdown {
  private static final CharMatcher ENDS_A_SPAN = CharMatcher.anyOf("`<|");
  private static final CharMatcher MARKUP = CharMatcher.anyOf("\\`*_[]<>&|~$#@!:");

  private Markdown() {}

  /** One line as code. A span of backticks reads best as source, but not every text fits one. */
  static String code(String line) {
    return ENDS_A_SPAN.matchesNoneOf(line)
        ? "`" + line + "`"
        : "<code>" + escaped(line) + "</code>";
  }

  /** Lines as they are; unlike a fence, nothing in them can end it. */
  static String block(String lines) {
    return "<pre>" + HtmlEscapers.htmlEscaper().escape(lines) + "</pre>";
  }

  /** A sentence that may have names in it. */
  static String prose(String sentence) {
    return Splitter.on(CharMatcher.whitespace())
        .omitEmptyStrings()
        .splitToStream(sentence)
        .map(word -> word.matches("[\\p{L}\\d]+[,.;]?") ? word : code(word))
        .collect(Collectors.joining(" "));
  }

  static String strong(String words) {
    return "**" + words + "**";
  }

  private static String escaped(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(MARKUP.matches(c) ? "&#" + (int) c + ";" : String.valueOf(c));
    }
    return out.toString();
  }
}
