package io.flowstamp.deploy.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Finds the words of a refusal, which NiFi, proxies and identity providers each put elsewhere. */
final class Reasons {
  private static final int LONGEST_PAGE = 300;
  private static final int LONGEST_READ = 16 * 1024;
  private static final Pattern MARKUP =
      Pattern.compile("(?is)<(head|style|script)\\b.*?</\\1>|<[^<>]*>");
  private static final Pattern CHALLENGE = Pattern.compile("error_description=\"([^\"]*)\"");

  private Reasons() {}

  /** The text of a web page, OAuth's error with its description, or else the body as it is. */
  static String of(byte[] body, boolean isPage, String challenge, List<String> secrets) {
    String text = masked(new String(body, UTF_8).strip(), secrets);
    if (isPage) {
      String visible = MARKUP.matcher(Ascii.truncate(text, LONGEST_READ, "")).replaceAll(" ");
      String words = masked(StringEscapeUtils.unescapeHtml4(visible), secrets);
      text = Ascii.truncate(words.replaceAll("\\s+", " ").strip(), LONGEST_PAGE, "…");
    } else if (text.startsWith("{")) {
      text = oauthError(body).map(it -> masked(it, secrets)).orElse(text);
    }
    Matcher header = CHALLENGE.matcher(masked(challenge, secrets));
    return header.find() && !text.contains(header.group(1))
        ? (text + "\n" + header.group(1)).strip()
        : text;
  }

  private static Optional<String> oauthError(byte[] body) {
    try {
      JsonNode json = RestJson.read(body, Kind.SERVER_FAILURE, "", "no JSON");
      String error =
          Stream.of("error", "error_description")
              .map(it -> RestJson.text(json, it))
              .filter(it -> !it.isEmpty())
              .collect(joining(": "));
      return Optional.of(error)
          .filter(it -> json.has("error_description") || (json.size() == 1 && !it.isEmpty()));
    } catch (FlowstampException e) {
      return Optional.empty();
    }
  }

  /** A refusal of a login may quote it, as it was sent or as it was meant. */
  private static String masked(String text, List<String> secrets) {
    List<String> forms =
        secrets.stream()
            .flatMap(
                it -> Stream.of(it, URLEncoder.encode(it, UTF_8), StringEscapeUtils.escapeJson(it)))
            .toList();
    return Secrets.without(text, forms);
  }
}
