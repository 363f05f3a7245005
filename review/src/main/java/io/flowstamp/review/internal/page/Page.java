package io.flowstamp.review.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.review.internal.page.Row.Fact;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One web page that needs no network. All of a flow's text goes through the template's escaping;
 * the script only shows, hides and moves what is already there.
 */
public final class Page {
  private static final String SUMMARY = "summary";

  record Model(
      String title,
      List<Fact> origins,
      Tally tally,
      List<Card> cards,
      List<Drawing> drawings,
      Inline style,
      Inline script) {}

  /** A style sheet or script, which the page's security policy admits by its digest. */
  record Inline(String source) {
    String digest() {
      return Base64.getEncoder()
          .encodeToString(Hashing.sha256().hashString(source, UTF_8).asBytes());
    }
  }

  private final List<Card> cards = new ArrayList<>();
  private final List<Drawing> drawings = new ArrayList<>();
  private final List<Tally> tallies = new ArrayList<>();

  /** Adds a flow, with what there is to say of each of its elements. */
  public void add(Chapter chapter, Function<Element, Remarks> commentary) {
    List<Card> written = new ChapterWriter(chapter, drawings).write(commentary);
    cards.addAll(written);
    tallies.add(written.get(0).tally());
  }

  /** Opens the page with a card that sums up all the flows, and whose count is the page's. */
  public void summarize(String name, Remarks remarks) {
    if (drawings.isEmpty()) {
      drawings.add(new Drawing(SUMMARY, List.of(), List.of(), List.of()));
    }
    // Beside it stands a top group that has something to draw, as that of services has not.
    Comparator<Drawing> best =
        Comparator.comparing((Drawing it) -> it.trail().size())
            .thenComparing(it -> it.boxes().isEmpty());
    String sheet = Collections.min(drawings, best).id();
    Tally tally = remarks.tally();
    cards.add(
        0,
        new Card(
            SUMMARY, sheet, List.of(), SUMMARY, "Summary", name, "", "", tally, remarks,
            List.of()));
    tallies.clear();
    tallies.add(tally);
  }

  /**
   * Writes the page.
   *
   * @param origins what made it, such as the profile and the files
   */
  public String render(String title, Map<String, String> origins) {
    List<Fact> facts = new ArrayList<>();
    Maps.filterValues(origins, value -> !value.isEmpty())
        .forEach((name, value) -> facts.add(new Fact(name, value, "")));
    Model model =
        new Model(
            title,
            facts,
            Tally.sum(tallies.stream()),
            cards,
            drawings,
            new Inline(resource("page.css")),
            new Inline(resource("page.js")));
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .zeroIsFalse(true)
        .withLoader(name -> new StringReader(resource(name + ".html")))
        .compile(resource("page.html"))
        .execute(model);
  }

  // A browser takes the digest after it has dropped the carriage returns of a Windows checkout.
  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Page.class, name), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
