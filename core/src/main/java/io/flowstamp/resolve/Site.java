package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A property or setting that something has a say in.
 *
 * @param index the component's place in its layout
 * @param offers the winner first
 * @param layout null for a text that stands alone
 */
record Site(
    @Nullable Layout layout,
    int index,
    Component component,
    Property property,
    @Nullable Setting setting,
    Target target,
    List<Offer> offers) {

  private static final Component NOWHERE = Component.processor("", "", Map.of());
  private static final Target TEXT =
      new Target(Descriptor.named("text").withExpressions(true), Group.NONE, true, name -> false);

  static Site ofText(String text) {
    Source source = new Source(Rank.TEMPLATE, "the text", Location.of("text"));
    return alone(text, Offer.text(source, text, Dialect.TEMPLATE, false), TEXT);
  }

  /** The value of a key as data, with nothing in it escaped for NiFi. */
  static Site ofKey(Entry entry) {
    Target exact =
        new Target(
            Descriptor.named("key").withExpressions(false), Group.NONE, false, name -> false);
    return alone(null, Offer.rule(Rank.CONFIG_REFERENCE, entry), exact);
  }

  private static Site alone(@Nullable String before, Offer offer, Target target) {
    return new Site(
        null,
        0,
        NOWHERE,
        new Property(target.descriptor(), before, 0),
        null,
        target,
        List.of(offer));
  }

  /** Resolves a text that stands alone, keeping no reasons. */
  static String resolve(String text, Resolver resolver, Config config, @Nullable Feed feed) {
    Template template = Template.parse(text);
    if (template.placeholders().isEmpty()) {
      return text;
    }
    Evaluation evaluation = new Evaluation(new Lookup(resolver, config, feed), TEXT);
    Text out = new Text();
    evaluation.template(template, Dialect.TEMPLATE, out);
    if (evaluation.failed()) {
      throw new FlowstampException(evaluation.problems);
    }
    return Escaping.write(out, TEXT);
  }

  String place() {
    return layout == null ? "" : component + " / " + property.key();
  }

  /** Whether what becomes of a value depends on more than its being there. */
  boolean inspectsValue() {
    Descriptor descriptor = target.descriptor();
    return setting != null
        || descriptor.sensitive()
        || descriptor.serviceReference()
        || !descriptor.allowableValues().isEmpty();
  }

  Change evaluate(Lookup lookup) {
    Evaluation evaluation = new Evaluation(lookup, target);
    Offer winner = offers.get(0);
    Verdict verdict = Verdict.unchanged(property);
    try {
      Text text = build(winner, evaluation);
      if (text.length() == 0
          && winner.rule != null
          && (target.descriptor().sensitive() || setting != null)) {
        winner = offers.get(offers.size() - 1);
        text = winner.rule == null ? build(winner, evaluation) : null;
      }
      if (text != null && !evaluation.failed()) {
        verdict = Verdict.on(text, this, winner, evaluation);
      }
    } catch (FlowstampException e) {
      e.problems().forEach(evaluation::add);
    }
    List<Problem> problems = new ArrayList<>();
    for (Problem problem : evaluation.problems) {
      Problem traced =
          problem.origin() == null && layout != null
              ? problem.from(winner.source.origin())
              : problem;
      problems.add(lookup.resolver.weigh(layout == null ? traced : traced.within(place())));
    }
    List<Reference> references = lookup.references();
    return new Change(
        new Change.Reason(
            this,
            winner.source,
            lost(winner),
            winner.rule != null && winner == offers.get(0)
                ? references.subList(1, references.size())
                : references,
            List.copyOf(evaluation.deferred),
            List.copyOf(problems),
            verdict.secret(),
            verdict.withheld(),
            lookup.feedSpecific || winner.source.rank() == Rank.FEED),
        verdict.value());
  }

  private Text build(Offer offer, Evaluation evaluation) {
    Text text = new Text();
    Lookup lookup = evaluation.lookup;
    if (offer.rule != null) {
      lookup.append(offer.rule, evaluation, text);
    } else if (offer.entry && offer.dialect == Dialect.TEMPLATE && Entry.isEncrypted(offer.text)) {
      // An export's secrets are under its server's key, which is not needed to leave them out.
      if (target.descriptor().sensitive() && lookup.resolver.has(Option.WITHHOLD_SECRETS)) {
        text.plain(Secrets.MASK);
      } else {
        evaluation.decrypt(property.key(), offer.text, text);
      }
      lookup.taint(property.key(), true);
    } else {
      evaluation.template(offer.template(), offer.dialect, text);
    }
    return text;
  }

  private List<Source> lost(Offer winner) {
    if (offers.size() == 1 && winner.rule == null) {
      return List.of();
    }
    List<Source> lost = new ArrayList<>();
    for (Offer offer : offers) {
      if (offer != winner) {
        lost.add(offer.source);
      }
      if (offer.rule != null) {
        offer
            .rule
            .overrides()
            .forEach(
                origin -> lost.add(new Source(offer.source.rank(), offer.source.label(), origin)));
      }
    }
    return List.copyOf(lost);
  }
}
