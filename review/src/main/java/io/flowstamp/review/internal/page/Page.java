package io.flowstamp.review.internal.page;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.Problem;
import io.flowstamp.review.internal.page.ChapterWriter.Written;
import io.flowstamp.review.internal.page.Markup.Frame;
import io.flowstamp.review.internal.page.Row.Fact;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Gathers the flows of one page, joins them, and puts each problem in its place. Used once. */
public final class Page {
  /** The id of the card that sums up the flows. */
  public static final String SUMMARY = "summary";

  private final Faults faults;
  private final Multiset<String> names = HashMultiset.create();
  private final Map<Chapter, Function<Element, Remarks>> commentaries = new LinkedHashMap<>();
  private final SetMultimap<Problem, Link> places = LinkedHashMultimap.create();

  /** The faults are all that the page is to show. */
  public Page(Faults faults) {
    this.faults = faults;
  }

  /** Starts the chapter of a flow. Its ids hold its name, and so do not hang on the other flows. */
  public Chapter chapter(Listing listing, FlowDefinition flow) {
    return Chapter.of(listing.name() + "'".repeat(names.add(listing.name(), 1)), listing, flow);
  }

  /** Adds a flow, with what there is to say of each of its elements. */
  public void add(Chapter chapter, Function<Element, Remarks> commentary) {
    commentaries.put(chapter, commentary);
  }

  /**
   * Writes the page of an explanation. It has a summary unless one flow is all there is.
   *
   * @param origins what made it, such as the profile and the files
   */
  String explanation(String title, Map<String, String> origins) {
    boolean alone = commentaries.size() == 1 && !faults.anyOutside();
    List<Written> flows = write(title);
    Tally tally = Tally.sum(flows.stream().map(it -> it.top().tally()));
    if (alone) {
      Written none = new Written(List.of(), List.of());
      return Markup.of(
          new Frame(title, facts(origins), tally, flows.get(0).top().id(), none), flows);
    }
    Written own = summary(title, List.of(), tally.changes(), flows);
    long feeds =
        commentaries.keySet().stream()
            .filter(it -> it.listing().role() == Listing.Role.FEED)
            .count();
    String start = feeds == 1 && !faults.anyOutside() ? flows.get(0).top().id() : SUMMARY;
    return Markup.of(new Frame(title, facts(origins), own.top().tally(), start, own), flows);
  }

  /** Writes a page that opens on a card of this name, with the problems and then these rows. */
  public String review(String title, Map<String, String> origins, String name, List<Row> rows) {
    List<Written> flows = write(name);
    Written own = summary(name, rows, rows.stream().filter(Row::changed).count(), flows);
    return Markup.of(new Frame(title, facts(origins), own.top().tally(), SUMMARY, own), flows);
  }

  private List<Written> write(String summary) {
    Crossings crossings = Crossings.of(List.copyOf(commentaries.keySet()));
    List<Problem> outside = faults.outside();
    Optional<Link> overview = Optional.of(toSummary(summary)).filter(it -> commentaries.size() > 1);
    List<ChapterWriter> writers = new ArrayList<>();
    commentaries.forEach(
        (chapter, commentary) -> {
          ListMultimap<Element, Problem> claimed = ArrayListMultimap.create();
          outside.forEach(it -> chapter.blamedBy(it).ifPresent(home -> claimed.put(home, it)));
          Map<Element, Remarks> remarks = new HashMap<>();
          chapter.elements().forEach(element -> remarks.put(element, commentary.apply(element)));
          // What is found in the flow as it is sent is in no stamping.
          Set<Problem> untold = new LinkedHashSet<>(faults.of(chapter.listing().name()));
          remarks.values().forEach(said -> said.allProblems().forEach(untold::remove));
          untold.forEach(it -> claimed.put(chapter.namedIn(it), it));
          for (Element element : chapter.elements()) {
            Remarks said = Objects.requireNonNull(remarks.get(element)).with(claimed.get(element));
            remarks.put(element, said);
            crossings.note(chapter, element, said);
            said.allProblems().forEach(it -> places.put(it, chapter.linkFromAfar(element)));
          }
          writers.add(new ChapterWriter(chapter, remarks, crossings, overview));
        });
    return writers.stream().map(ChapterWriter::write).toList();
  }

  private static Link toSummary(String name) {
    return new Link("", name, SUMMARY, "");
  }

  private Written summary(String name, List<Row> rest, long changes, List<Written> flows) {
    List<Row> rows = new ArrayList<>();
    faults.all().stream()
        .sorted(Comparator.comparing(it -> !it.isError()))
        .forEach(it -> rows.add(Row.of(faults.placed(it), Link.fewOf(places.get(it)))));
    rows.addAll(rest);
    List<Card> tops = flows.stream().map(Written::top).toList();
    // A single flow needs no overview, so the summary stands beside its own drawing.
    boolean beside = tops.size() == 1;
    Card card =
        new Card(
            SUMMARY,
            beside ? tops.get(0).id() : SUMMARY,
            List.of(),
            SUMMARY,
            "Summary",
            name,
            "",
            "",
            Tally.of(List.copyOf(faults.all()), false).plus(new Tally(0, 0, 0, changes)),
            new Remarks("", Remarks.Presence.KEPT, List.of(), rows, List.of(), "", List.of()),
            List.of());
    return new Written(
        List.of(card),
        beside
            ? List.of()
            : List.of(Overview.of(toSummary(name), List.copyOf(commentaries.keySet()), tops)));
  }

  private static List<Fact> facts(Map<String, String> origins) {
    List<Fact> facts = new ArrayList<>();
    Maps.filterValues(origins, value -> !value.isEmpty())
        .forEach((name, value) -> facts.add(new Fact(name, value, "")));
    return facts;
  }
}
