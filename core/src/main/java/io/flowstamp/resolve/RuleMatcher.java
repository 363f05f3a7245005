package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.kylo.KyloDescriptor;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.nifitext.Destination;
import io.flowstamp.internal.rules.Rules.Pick;
import io.flowstamp.internal.rules.Selector.Reach;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.ComponentIndex.Place;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first step: gathers the offers for each property, and notes the rules that find none. */
final class RuleMatcher {
  private final ComponentIndex flow;
  private final Config config;
  private final Set<Entry> matched = new HashSet<>();
  private final Map<Entry, Problem> missed = new LinkedHashMap<>();
  private final Map<String, Problem> ties = new LinkedHashMap<>();

  RuleMatcher(ComponentIndex flow, Config config) {
    this.flow = flow;
    this.config = config;
  }

  /** The sites of one component; {@code steered} holds the feed's offers by property or setting. */
  List<Site> sitesOf(int index, List<Pick> picks, Map<String, Offer> steered) {
    Component component = flow.components.get(index);
    Map<String, List<Offer>> offers = new LinkedHashMap<>();
    steered.forEach((key, offer) -> offers.put(key, new ArrayList<>(List.of(offer))));
    for (Pick pick : picks) {
      String key = keyOf(pick, component);
      if (key != null) {
        matched.add(pick.rule());
        offers
            .computeIfAbsent(key, k -> new ArrayList<>())
            .add(Offer.rule(rank(pick), pick.rule()));
      }
    }
    List<Site> sites = new ArrayList<>();
    for (Property property : component.properties()) {
      List<Offer> others = offers.remove(property.key());
      PropertyEntry registered = flow.registered(new Place(index, property.key()));
      String value = property.value();
      if (others != null || registered != null || (value != null && value.contains("${"))) {
        addSite(index, property, registered, others == null ? new ArrayList<>() : others, sites);
      }
    }
    offers.forEach((key, others) -> addSite(index, absent(component, key), null, others, sites));
    return sites;
  }

  /** A setting, or a property that a rule adds. */
  private Property absent(Component component, String key) {
    String value = component.settings().get(Setting.of(key));
    return value == null
        ? new Property(flow.added(component, key), null, 0)
        : new Property(
            Descriptor.named(key).withExpressions(false), value.isEmpty() ? null : value, 0);
  }

  private void addSite(
      int index, Property own, @Nullable PropertyEntry kylo, List<Offer> offers, List<Site> sites) {
    Component component = flow.components.get(index);
    Setting setting =
        component.settings().containsKey(Setting.of(own.key())) ? Setting.of(own.key()) : null;
    Descriptor descriptor =
        kylo == null ? own.descriptor() : KyloDescriptor.over(own.descriptor(), kylo);
    // Kylo blanks secrets when it exports, so an empty entry does not speak against a rule.
    boolean blanked =
        kylo != null && kylo.value().isEmpty() && descriptor.sensitive() && !offers.isEmpty();
    if (kylo != null && !kylo.holdsForeignId() && !blanked) {
      Rank rank = kylo.value().contains("${") ? rank(kylo.value()) : Rank.REGISTERED;
      Source source = new Source(rank, "the registered value", kylo.origin());
      offers.add(Offer.text(source, kylo.value(), Dialect.TEMPLATE, true));
    } else if (own.value() != null && setting == null) {
      Location at =
          own.line() > 0 ? Location.of(component.origin().file(), own.line()) : component.origin();
      Source source = new Source(rank(own.value()), "the template", at);
      offers.add(Offer.text(source, own.value(), Dialect.TEMPLATE, false));
    }
    boolean parameters = component.role() != Role.VARIABLES && component.role() != Role.PARAMETERS;
    // A name may only read as a secret's. NiFi shows every variable, and tells of every parameter.
    boolean shown =
        component.role() == Role.VARIABLES || (parameters && config.isPublic(own.key()));
    Destination destination =
        new Destination(
            shown ? descriptor.withSensitive(false) : descriptor,
            component.group(),
            parameters,
            flow.attributesSeenBy(component));
    Collections.sort(offers);
    if (!offers.isEmpty()) {
      Property property = kylo == null ? own : new Property(descriptor, own.value(), own.line());
      sites.add(new Site(flow, index, component, property, setting, destination, offers));
    }
  }

  /** A template's text stands above the rules if it names a {@code config.} key. */
  private static Rank rank(String text) {
    return Template.names(text, Names.CONFIG) ? Rank.CONFIG_REFERENCE : Rank.TEMPLATE;
  }

  private static Rank rank(Pick pick) {
    return switch (pick.selector().reach()) {
      case NAME -> Rank.NAME_RULE;
      case TYPE -> Rank.TYPE_RULE;
      case ALL -> Rank.ALL_PROCESSORS_RULE;
    };
  }

  private @Nullable String keyOf(Pick pick, Component component) {
    String key = pick.key();
    String setting = Spelling.of(key).replace('-', '_');
    if (key.startsWith("+") && key.length() > 1) {
      return key.substring(1);
    } else if (component.settings().containsKey(Setting.of(setting))) {
      return setting;
    }
    List<Property> fitting = Spelling.match(key, component.properties());
    if (fitting.size() > 1) {
      String exact = pick.selector().prefix() + "+" + fitting.get(0);
      String why = "fits each of " + fitting + "; name one exactly, as in " + exact;
      ties.put(pick.rule().key(), problem(Kind.AMBIGUOUS_MATCH, pick, component, why));
    } else if (fitting.isEmpty() && (pick.selector().reach() != Reach.ALL || key.startsWith("@"))) {
      missed.computeIfAbsent(pick.rule(), rule -> unmatched(pick, component));
    }
    return fitting.size() == 1 ? fitting.get(0).key() : null;
  }

  private static Problem unmatched(Pick pick, Component component) {
    List<String> keys = new ArrayList<>();
    component.settings().keySet().forEach(setting -> keys.add(setting.toString()));
    component.properties().forEach(p -> keys.add(Spelling.of(p.descriptor().displayName())));
    String mend = Nearest.offer(Spelling.of(pick.key()), keys);
    if (mend.isEmpty() && !pick.key().startsWith("@")) {
      mend = "; to add a dynamic property, write " + pick.selector().prefix() + "+" + pick.key();
    }
    return problem(Kind.UNMATCHED_RULE, pick, component, "matches no property" + mend);
  }

  private static Problem problem(Kind kind, Pick pick, Component component, String why) {
    return Problem.of(kind, pick.rule().origin(), pick.rule().key() + " " + why)
        .within(component.toString());
  }

  /** What is wrong with the rules seen so far, by the key of the rule. */
  Map<String, Problem> problems() {
    Map<String, Problem> problems = new LinkedHashMap<>(ties);
    missed.forEach(
        (rule, problem) -> {
          if (!matched.contains(rule) && !rule.rawValue().isEmpty() && !isReadAsKey(rule.key())) {
            problems.putIfAbsent(rule.key(), problem);
          }
        });
    return problems;
  }

  private boolean isReadAsKey(String rule) {
    return config.entries().stream().anyMatch(entry -> Template.names(entry.rawValue(), rule));
  }
}
