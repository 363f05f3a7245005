package io.flowstamp.review.internal.page;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.review.internal.page.Drawing.Box;
import io.flowstamp.review.internal.page.Drawing.Wire;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Makes the cards and drawings of one flow. Used once. */
final class ChapterWriter {
  private final Chapter chapter;
  private final FlowDefinition flow;
  private final Map<Element, Remarks> remarks = new HashMap<>();
  private final SetMultimap<String, Link> ways = LinkedHashMultimap.create();
  private final Map<Element, Card> cards = new HashMap<>();
  private final List<Drawing> drawings;

  /** The drawings are added to this list. */
  ChapterWriter(Chapter chapter, List<Drawing> drawings) {
    this.chapter = chapter;
    this.flow = chapter.flow();
    this.drawings = drawings;
  }

  /** The card of the top group, then all others in the order of the index. */
  List<Card> write(Function<Element, Remarks> commentary) {
    for (Element element : Traverser.forTree(chapter::members).depthFirstPreOrder(flow.top())) {
      note(element, commentary.apply(element));
    }
    return cards(flow.top(), List.of());
  }

  /** Keeps what is said of an element, and the ways that lead to it and from it. */
  private void note(Element element, Remarks said) {
    remarks.put(element, said);
    for (Row row : Iterables.concat(said.decided(), said.untouched())) {
      for (Link used : row.uses()) {
        String label = used.row().isEmpty() ? "Used by" : used.row() + " is used by";
        ways.put(used.target(), chapter.link(label, element).toRow(row.key()));
      }
    }
    if (element.sort() == Sort.CONNECTION) {
      connect(element);
    }
  }

  private void connect(Element connection) {
    Optional<Element> from = flow.source(connection);
    Optional<Element> to = flow.destination(connection);
    from.ifPresent(end -> ways.put(chapter.id(connection), chapter.link("From", end)));
    to.ifPresent(end -> ways.put(chapter.id(connection), chapter.link("To", end)));
    if (from.isPresent() && to.isPresent()) {
      ways.put(chapter.id(from.get()), chapter.link(Arrow.caption(connection) + " →", to.get()));
    }
  }

  /** The card of an element, followed by all those within it. */
  private List<Card> cards(Element element, List<Link> above) {
    List<Link> trail = Stream.concat(above.stream(), Stream.of(chapter.link("", element))).toList();
    boolean group = element.sort() == Sort.GROUP;
    List<Card> within = new ArrayList<>();
    Tally tally = remarksOn(element).tally();
    for (Element member : chapter.members(element)) {
      List<Card> inner = cards(member, group ? trail : above);
      tally = tally.plus(inner.get(0).tally());
      within.addAll(inner);
    }
    if (group) {
      drawings.add(draw(element, trail));
    }
    Card card = card(element, above, tally, within);
    cards.put(element, card);
    within.add(0, card);
    return within;
  }

  private Card card(Element element, List<Link> above, Tally tally, List<Card> within) {
    String id = chapter.id(element);
    Remarks said = remarksOn(element);
    List<Link> links = new ArrayList<>(said.links());
    links.addAll(ways.get(id));
    within.stream()
        .filter(Card::marked)
        .sorted(Comparator.comparing(card -> !card.tally().isFaulty()))
        .forEach(
            card ->
                links.add(
                    new Link(card.tally().badges().get(0) + " in", card.name(), card.id(), "")));
    return new Card(
        id,
        above.isEmpty() ? id : above.get(above.size() - 1).target(),
        above.stream().map(Link::name).toList(),
        element.sort().name().toLowerCase(Locale.ROOT),
        type(element) + (said.status().isEmpty() ? "" : " · " + said.status()),
        chapter.name(element),
        element.sort() == Sort.PARAMETER_CONTEXT ? "" : element.identifier(),
        flow.parent(element).isPresent() || flow.elements().contains(element)
            ? element.location().toString()
            : "",
        tally,
        said,
        links);
  }

  private Remarks remarksOn(Element element) {
    return Objects.requireNonNull(remarks.get(element));
  }

  private Drawing draw(Element group, List<Link> trail) {
    List<Shape> shapes = Shape.within(group);
    return new Drawing(
        chapter.id(group),
        trail,
        shapes.stream()
            .map(
                it ->
                    new Box(it, it.element().sort() == Sort.LABEL ? null : cards.get(it.element())))
            .toList(),
        Arrow.within(flow, group, shapes).stream()
            .map(
                it ->
                    new Wire(
                        it,
                        Objects.requireNonNull(cards.get(it.connection())),
                        chapter.id(it.from()),
                        chapter.id(it.to())))
            .toList());
  }

  private String type(Element element) {
    String simple = ClassNames.simple(element.type());
    return switch (element.sort()) {
      case PROCESSOR -> simple;
      case SERVICE -> "Service · " + simple;
      case EXTERNAL_SERVICE -> "Service outside the flow";
      case GROUP -> element.equals(flow.top()) ? "Flow" : "Process group";
      default -> StringUtils.capitalize(element.sort() + (simple.isEmpty() ? "" : " · " + simple));
    };
  }
}
