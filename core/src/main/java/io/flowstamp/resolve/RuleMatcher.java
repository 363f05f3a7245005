package io.flowstamp.resolve;

import com.google.common.base.Strings;
import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.kylo.KyloDescriptor;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.nifitext.Destination;
import io.flowstamp.internal.rules.Rules.Pick;
import io.flowstamp.internal.syntax.ParsedText;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.ComponentIndex.Place;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first step: gathers the offers for each property, setting and text of a component. */
record RuleMatcher(ComponentIndex flow, Config config, RuleKeys keys) {
  /** The sites of one component; {@code steered} holds the feed's offers by property or setting. */
  List<Site> sitesOf(int index, List<Pick> picks, Map<String, Offer> steered) {
    Component component = flow.components.get(index);
    Map<String, List<Offer>> offers = new LinkedHashMap<>();
    steered.forEach((key, offer) -> offers.put(key, new ArrayList<>(List.of(offer))));
    for (Pick pick : picks) {
      String key = keys.keyOf(pick, component);
      if (key != null) {
        offers.computeIfAbsent(key, k -> new ArrayList<>()).add(Offer.of(pick));
      }
    }
    List<Site> sites = new ArrayList<>();
    for (Property property : component.properties()) {
      List<Offer> others = offers.remove(property.key());
      PropertyEntry kylo = flow.registered(new Place(index, property.key()));
      if (others != null || kylo != null || hasPlaceholder(property.value())) {
        addProperty(index, property, kylo, others == null ? new ArrayList<>() : others, sites);
      }
    }
    for (Map.Entry<Setting, String> setting : component.settings().entrySet()) {
      List<Offer> others = offers.isEmpty() ? null : offers.remove(setting.getKey().toString());
      if (others != null || hasPlaceholder(setting.getValue())) {
        sites.add(setting(index, setting.getKey(), others == null ? new ArrayList<>() : others));
      }
    }
    offers.forEach(
        (key, others) ->
            addProperty(
                index, new Property(flow.added(component, key), null, 0), null, others, sites));
    for (Property text : component.texts()) {
      boolean verbatim = text.descriptor().expressions() == Expressions.NOT_EVALUATED;
      List<Offer> own = List.of(ownOffer(component, text));
      sites.add(
          new Site(
              flow,
              index,
              component,
              text,
              null,
              to(component, text.descriptor(), !verbatim),
              own));
    }
    return sites;
  }

  private static boolean hasPlaceholder(@Nullable String value) {
    return value != null && value.contains("${");
  }

  private Site setting(int index, Setting setting, List<Offer> offers) {
    Component component = flow.components.get(index);
    Descriptor descriptor = Descriptor.named(setting.toString()).withExpressions(false);
    Property property =
        new Property(descriptor, Strings.emptyToNull(component.settings().get(setting)), 0);
    if (hasPlaceholder(property.value())) {
      offers.add(ownOffer(component, property));
    }
    Collections.sort(offers);
    Destination destination = to(component, descriptor, setting == Setting.RUN_SCHEDULE);
    return new Site(flow, index, component, property, setting, destination, offers);
  }

  private void addProperty(
      int index, Property own, @Nullable PropertyEntry kylo, List<Offer> offers, List<Site> sites) {
    Component component = flow.components.get(index);
    Descriptor descriptor =
        kylo == null ? own.descriptor() : KyloDescriptor.over(own.descriptor(), kylo);
    // Kylo blanks secrets when it exports, so an empty entry does not speak against a rule.
    boolean blanked =
        kylo != null && kylo.value().isEmpty() && descriptor.sensitive() && !offers.isEmpty();
    if (kylo != null && !kylo.holdsForeignId() && !blanked) {
      Rank rank = hasPlaceholder(kylo.value()) ? rank(kylo.value()) : Rank.REGISTERED;
      Source source = new Source(rank, "the registered value", kylo.origin());
      offers.add(Offer.text(source, kylo.value(), Dialect.TEMPLATE, true));
    } else if (own.value() != null) {
      offers.add(ownOffer(component, own));
    }
    boolean parameters = component.role() != Role.VARIABLES && component.role() != Role.PARAMETERS;
    // A name may only read as a secret's. NiFi shows every variable, and tells of every parameter.
    boolean shown =
        component.role() == Role.VARIABLES || (parameters && config.isPublic(own.key()));
    Destination destination =
        to(component, shown ? descriptor.withSensitive(false) : descriptor, parameters);
    Collections.sort(offers);
    if (!offers.isEmpty()) {
      Property property = kylo == null ? own : new Property(descriptor, own.value(), own.line());
      sites.add(new Site(flow, index, component, property, null, destination, offers));
    }
  }

  private Destination to(Component component, Descriptor descriptor, boolean readsParameters) {
    return new Destination(
        descriptor, component.group(), readsParameters, flow.attributesSeenBy(component));
  }

  private static Offer ownOffer(Component component, Property property) {
    Location at =
        property.line() > 0
            ? Location.of(component.origin().file(), property.line())
            : component.origin();
    String text = Strings.nullToEmpty(property.value());
    return Offer.text(new Source(rank(text), "the template", at), text, Dialect.TEMPLATE, false);
  }

  /** A template's text stands above the rules if it names a {@code config.} key. */
  private static Rank rank(String text) {
    return ParsedText.names(text, Names.CONFIG) ? Rank.CONFIG_REFERENCE : Rank.TEMPLATE;
  }
}
