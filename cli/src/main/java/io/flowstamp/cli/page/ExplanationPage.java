package io.flowstamp.cli.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import io.flowstamp.feeds.StampedFlow;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Draws flows and the reasons for their values. All of a flow's text goes through the template's
 * escaping; the script only shows, hides and moves what is already there.
 */
public final class ExplanationPage {
  record Page(String title, Tally tally, List<Chapter> flows, Inline style, Inline script) {}

  /** A style sheet or script, which the page's security policy admits by its digest. */
  record Inline(String source) {
    String digest() {
      return Base64.getEncoder()
          .encodeToString(Hashing.sha256().hashString(source, UTF_8).asBytes());
    }
  }

  private ExplanationPage() {}

  /**
   * The page, which needs no network and shows no secret.
   *
   * @param flows a feed's flow, then any shared flows; they may have failed
   */
  public static String render(List<StampedFlow> flows) {
    List<Chapter> chapters = new ArrayList<>();
    for (StampedFlow flow : flows) {
      chapters.add(new ChapterWriter("f" + chapters.size(), flow).write());
    }
    Page page =
        new Page(
            flows.get(0).name(),
            Tally.sum(chapters.stream().map(chapter -> chapter.overview().tally())),
            chapters,
            new Inline(resource("page.css")),
            new Inline(resource("page.js")));
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .zeroIsFalse(true)
        .withLoader(name -> new StringReader(resource(name + ".html")))
        .compile(resource("page.html"))
        .execute(page);
  }

  // A browser takes the digest after it has dropped the carriage returns of a Windows checkout.
  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(ExplanationPage.class, name), UTF_8)
          .replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
