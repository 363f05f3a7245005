package io.flowstamp.review.internal.page;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.project.Member;
import io.flowstamp.review.internal.page.Listing.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The ways between the cards of a page that their own values do not show, by where they start. */
final class Crossings {
  private final SetMultimap<String, Link> ways = LinkedHashMultimap.create();

  private Crossings() {}

  /** Joins the ports of the flows, and tells each of the shared services. */
  static Crossings of(List<Chapter> chapters) {
    Crossings all = new Crossings();
    Map<String, Link> services = new HashMap<>();
    for (Chapter shared : withRole(chapters, Role.SERVICES)) {
      for (Element service : shared.members(shared.flow().top())) {
        if (service.sort() == Sort.SERVICE) {
          services.putIfAbsent(shared.name(service), shared.link("", service));
        }
      }
    }
    List<Chapter> sharedFlows = withRole(chapters, Role.SHARED);
    for (Chapter chapter : chapters) {
      chapter.below(services);
      for (Element standIn : chapter.flow().all(Sort.EXTERNAL_SERVICE)) {
        chapter
            .sharedService(chapter.name(standIn))
            .ifPresent(it -> all.add(chapter.id(standIn), it.labelled("It is the shared service")));
      }
      for (SharedLink link : chapter.listing().links()) {
        sharedFlows.forEach(shared -> all.connect(chapter, link, shared));
      }
    }
    return all;
  }

  private static List<Chapter> withRole(List<Chapter> chapters, Role role) {
    return chapters.stream().filter(it -> it.listing().role() == role).toList();
  }

  private void connect(Chapter feed, SharedLink link, Chapter shared) {
    String name = shared.listing().name();
    Optional<Element> from = feed.port(Sort.OUTPUT_PORT, link.outputPort());
    Optional<Element> to = shared.port(Sort.INPUT_PORT, link.inputPort());
    if (from.isPresent()
        && to.isPresent()
        && link.mayLeadTo(name.replaceFirst("^" + Member.SHARED + "/", ""))) {
      add(feed.id(from.get()), shared.link("Leads to " + name + ":", to.get()));
      add(shared.id(to.get()), feed.link("Fed by " + feed.listing().name() + ":", from.get()));
    }
  }

  /** Adds the ways back from what an element uses, and those along a connection. */
  void note(Chapter chapter, Element element, Remarks said) {
    boolean absent = said.presence() == Remarks.Presence.ABSENT;
    for (List<Row> rows :
        absent ? List.<List<Row>>of() : List.of(said.decided(), said.untouched())) {
      for (Row row : rows) {
        for (Link used : row.uses()) {
          String label = used.row().isEmpty() ? "Used by" : used.row() + " is used by";
          String flow = chapter.holds(used) ? "" : " " + chapter.listing().name() + ":";
          add(used.target(), chapter.link(label + flow, element).toRow(row.key()));
        }
      }
    }
    if (element.sort() == Sort.CONNECTION) {
      Chapter.Route route = chapter.route(element);
      route.from().ifPresent(end -> add(chapter.id(element), chapter.link("From", end)));
      route.to().ifPresent(end -> add(chapter.id(element), chapter.link("To", end)));
      if (route.from().isPresent() && route.to().isPresent()) {
        String label = route.caption() + (absent ? " (" + said.status() + ") →" : " →");
        add(chapter.id(route.from().get()), chapter.link(label, route.to().get()));
      }
    }
  }

  private void add(String card, Link way) {
    ways.put(card, way);
  }

  Set<Link> from(String card) {
    return ways.get(card);
  }
}
