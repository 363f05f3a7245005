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
  private record Miss(Pick pick, List<Component> components) {}

  private final ComponentIndex flow;
  private final Config config;
  private final Set<Entry> matched = new HashSet<>();
  private final Map<Entry, Miss> missed = new LinkedHashMap<>();
  private final Map<Entry, Problem> ties = new LinkedHashMap<>();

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
      List<Offer> others = offers.isEmpty() ? null : offers.remove(property.key());
      PropertyEntry registered = flow.registered(new Place(index, property.key()));
      String value = property.value();
      if (others != null || registered != null || (value != null && value.contains("${"))) {
        addProperty(
            index, property, registered, others == null ? new ArrayList<>(1) : others, sites);
      }
    }
    offers.forEach((key, others) -> sites.add(added(index, key, others)));
    return sites;
  }

  private void addProperty(
      int index,
      Property property,
      @Nullable PropertyEntry registered,
      List<Offer> offers,
      List<Site> sites) {
    Component component = flow.components.get(index);
    Descriptor descriptor =
        registered == null
            ? property.descriptor()
            : KyloDescriptor.over(property.descriptor(), registered);
    String value = property.value();
    // Kylo blanks secrets when it exports, so an empty entry does not speak against a rule.
    boolean blanked =
        registered != null
            && registered.value().isEmpty()
            && descriptor.sensitive()
            && !offers.isEmpty();
    if (registered != null && !registered.holdsForeignId() && !blanked) {
      Rank rank = registered.value().contains("${") ? Rank.TEMPLATE : Rank.REGISTERED;
      Source source = new Source(rank, "the registered value", registered.origin());
      offers.add(Offer.text(source, registered.value(), Dialect.TEMPLATE, true).rankedAsTemplate());
    } else if (value != null) {
      Location origin =
          property.line() > 0
              ? Location.of(component.origin().file(), property.line())
              : component.origin();
      offers.add(
          Offer.text(
                  new Source(Rank.TEMPLATE, "the template", origin), value, Dialect.TEMPLATE, false)
              .rankedAsTemplate());
    }
    if (!offers.isEmpty()) {
      sites.add(
          site(
              index,
              registered == null ? property : new Property(descriptor, value, property.line()),
              null,
              offers));
    }
  }

  private Site added(int index, String key, List<Offer> offers) {
    Component component = flow.components.get(index);
    for (Map.Entry<Setting, String> setting : component.settings().entrySet()) {
      if (setting.getKey().toString().equals(key)) {
        Descriptor descriptor = Descriptor.named(key).withExpressions(false);
        return site(
            index,
            new Property(descriptor, setting.getValue().isEmpty() ? null : setting.getValue(), 0),
            setting.getKey(),
            offers);
      }
    }
    return site(index, new Property(flow.added(component, key), null, 0), null, offers);
  }

  private Site site(int index, Property property, @Nullable Setting setting, List<Offer> offers) {
    Component component = flow.components.get(index);
    boolean readsParameters =
        component.role() != Role.VARIABLES && component.role() != Role.PARAMETERS;
    // A name may only read as a secret's. NiFi shows every variable, and tells of every parameter.
    boolean misread =
        component.role() == Role.VARIABLES || (readsParameters && config.isPublic(property.key()));
    Destination destination =
        new Destination(
            misread ? property.descriptor().withSensitive(false) : property.descriptor(),
            component.group(),
            readsParameters,
            flow.attributesSeenBy(component));
    Collections.sort(offers);
    return new Site(flow, index, component, property, setting, destination, offers);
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
    if (key.startsWith("+") && key.length() > 1) {
      return key.substring(1);
    }
    if (key.startsWith("@")
        && settingKeys(component).contains(Spelling.of(key).replace('-', '_'))) {
      return Spelling.of(key).replace('-', '_');
    }
    List<Property> fitting = Spelling.match(key, component.properties());
    if (fitting.size() > 1) {
      matched.add(pick.rule());
      String message =
          pick.rule().key()
              + " fits each of "
              + fitting
              + "; name one exactly, as in "
              + pick.selector().prefix()
              + "+"
              + fitting.get(0);
      ties.put(
          pick.rule(),
          Problem.of(Kind.AMBIGUOUS_MATCH, component.toString(), message)
              .from(pick.rule().origin()));
    } else if (fitting.isEmpty() && (pick.selector().reach() != Reach.ALL || key.startsWith("@"))) {
      missed
          .computeIfAbsent(pick.rule(), rule -> new Miss(pick, new ArrayList<>()))
          .components()
          .add(component);
    }
    return fitting.size() == 1 ? fitting.get(0).key() : null;
  }

  private static List<String> settingKeys(Component component) {
    return component.settings().keySet().stream().map(Setting::toString).toList();
  }

  /** What is wrong with the rules seen so far, by the key of the rule. */
  Map<String, Problem> problems() {
    Map<String, Problem> problems = new LinkedHashMap<>();
    ties.forEach((rule, problem) -> problems.put(rule.key(), problem));
    missed.keySet().removeIf(rule -> matched.contains(rule) || rule.rawValue().isEmpty());
    if (!missed.isEmpty()) {
      List<String> referring =
          config.entries().stream()
              .map(Entry::rawValue)
              .filter(value -> value.contains("${nifi."))
              .toList();
      missed
          .keySet()
          .removeIf(
              rule ->
                  referring.stream()
                      .anyMatch(
                          v ->
                              v.contains("${" + rule.key() + "}")
                                  || v.contains("${" + rule.key() + ":")));
      missed.forEach((rule, miss) -> problems.put(rule.key(), unmatched(miss)));
    }
    return problems;
  }

  private static Problem unmatched(Miss miss) {
    Set<String> keys = new HashSet<>();
    for (Component component : miss.components()) {
      keys.addAll(settingKeys(component));
      component.properties().forEach(p -> keys.add(Spelling.of(p.descriptor().displayName())));
    }
    Pick pick = miss.pick();
    String offer = Nearest.offer(Spelling.of(pick.key()), keys);
    String mend =
        offer.isEmpty() && !pick.key().startsWith("@")
            ? "; to add a dynamic property, write " + pick.selector().prefix() + "+" + pick.key()
            : offer;
    return Problem.of(
            Kind.UNMATCHED_RULE,
            miss.components().get(0).toString(),
            pick.rule().key() + " matches no property" + mend)
        .from(pick.rule().origin());
  }
}
