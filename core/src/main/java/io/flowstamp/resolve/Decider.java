package io.flowstamp.resolve;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Source.Rank;
import io.flowstamp.resolve.Value.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Takes a site through evaluating and writing, and gathers the reasons for its value. */
record Decider(Options options, Names names) {
  /** A change, with the value that it was written from. */
  record Decision(Change change, Value value) {}

  Decision decide(Site site) {
    List<Offer> offers = site.offers();
    Offer winner = offers.get(0);
    Value value = evaluate(winner, site);
    boolean stays = false;
    // An empty rule leaves a sensitive property or a setting alone.
    if (value.text().isEmpty()
        && winner.rule() != null
        && (site.destination().descriptor().sensitive() || site.setting() != null)) {
      winner = offers.get(offers.size() - 1);
      stays = winner.rule() != null;
      value = stays ? value : value.plus(evaluate(winner, site));
    }
    Written written =
        stays || value.failed() || (names.drafting() && !Stencil.suits(site, value))
            ? Written.plain(site.property().value())
            : write(value, winner, site);
    return new Decision(new Change(reason(site, winner, value, written), written.text()), value);
  }

  private Value evaluate(Offer offer, Site site) {
    try {
      return new Evaluator(options, names, site.destination()).evaluate(offer);
    } catch (FlowstampException e) {
      return Value.failure(e.problems().get(0));
    }
  }

  private Written write(Value value, Offer winner, Site site) {
    try {
      return new ValueWriter(options, site).write(value, winner);
    } catch (FlowstampException e) {
      return new Written(site.property().value(), false, e.problems());
    }
  }

  private Change.Reason reason(Site site, Offer winner, Value value, Written written) {
    List<Problem> problems = new ArrayList<>(value.problems());
    problems.addAll(written.problems());
    for (int i = 0; i < problems.size(); i++) {
      problems.set(i, options.weigh(placed(problems.get(i), site, winner)));
    }
    List<Reference> references = new ArrayList<>();
    boolean feedSpecific = winner.source().rank() == Rank.FEED;
    for (Map.Entry<String, Read> read : value.reads().entrySet()) {
      feedSpecific |= read.getValue().feedSpecific();
      boolean source = winner.rule() != null && winner.rule().key().equals(read.getKey());
      if (read.getValue().reference() != null && !source) {
        references.add(read.getValue().reference());
      }
    }
    return new Change.Reason(
        site,
        winner.source(),
        lost(site.offers(), winner),
        List.copyOf(references),
        List.copyOf(value.deferred()),
        List.copyOf(problems),
        written.secret(),
        feedSpecific);
  }

  private static Problem placed(Problem problem, Site site, Offer winner) {
    Problem traced = problem.origin() == null ? problem.from(winner.source().origin()) : problem;
    return site.flow() == null ? problem : traced.within(site.place());
  }

  @SuppressWarnings("ReferenceEquality") // Two offers may be equal, and only one of them wins.
  private static List<Source> lost(List<Offer> offers, Offer winner) {
    List<Source> lost = new ArrayList<>(0);
    for (Offer offer : offers) {
      if (offer != winner) {
        lost.add(offer.source());
      }
      for (Location lower : offer.rule() == null ? List.<Location>of() : offer.rule().overrides()) {
        lost.add(new Source(offer.source().rank(), offer.source().label(), lower));
      }
    }
    return List.copyOf(lost);
  }
}
