package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.names.NifiIds;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds a value to what its property or setting allows, and turns the names people use into NiFi's.
 */
final class Constraints {

  private Constraints() {}

  static Written apply(String value, Site site, Options options) {
    Descriptor descriptor = site.destination().descriptor();
    if (site.setting() != null) {
      return Written.plain(setting(value.strip(), site.setting(), options));
    } else if (descriptor.serviceReference() && site.flow() != null) {
      return service(
          value, site.flow().servicesSeenFrom(site.component()), options.servicesAbove());
    }
    Map<String, String> allowed = descriptor.allowableValues();
    return Written.plain(allowed.isEmpty() ? value : allowable(value, allowed));
  }

  private static String allowable(String value, Map<String, String> allowed) {
    if (allowed.containsKey(value)) {
      return value;
    }
    List<String> named = named(value, allowed.keySet(), key -> allowed.getOrDefault(key, key));
    if (named.size() == 1) {
      return named.get(0);
    }
    throw refuse(value, "one of " + String.join(", ", allowed.keySet()));
  }

  private static Written service(String value, List<List<Component>> scopes, List<String> above) {
    List<Component> all = scopes.stream().flatMap(List::stream).toList();
    if (all.stream().anyMatch(service -> service.id().equals(value))) {
      return Written.plain(value);
    }
    for (List<Component> scope : scopes) {
      List<Component> named = named(value, scope, Component::shownName);
      if (named.size() > 1) {
        String message = named.size() + " controller services are named " + value + "; give the id";
        throw new FlowstampException(Kind.AMBIGUOUS_MATCH, "", message);
      } else if (named.size() == 1) {
        return Written.plain(named.get(0).id());
      }
    }
    if (NifiIds.isId(value)) {
      return Written.plain(value);
    }
    List<String> shared = named(value, above, Function.identity());
    if (shared.size() == 1) {
      return new Written(shared.get(0), false, true, List.of());
    }
    List<String> meant =
        Stream.concat(all.stream().map(Component::shownName), above.stream())
            .distinct()
            .filter(name -> Nearest.isSlip(Spelling.of(value), Spelling.of(name)))
            .toList();
    if (!meant.isEmpty()) {
      String message = "no controller service in reach is named " + value + Nearest.offer(meant);
      throw new FlowstampException(Kind.NOT_ALLOWABLE, "", message);
    }
    return new Written(value, false, true, List.of());
  }

  /** Those of exactly this name, else those that a rule would spell so. */
  private static <T> List<T> named(String name, Collection<T> all, Function<T, String> nameOf) {
    List<T> exact = all.stream().filter(it -> nameOf.apply(it).equals(name)).toList();
    String spelt = Spelling.of(name);
    return exact.isEmpty()
        ? all.stream().filter(it -> Spelling.of(nameOf.apply(it)).equals(spelt)).toList()
        : exact;
  }

  private static String setting(String value, Setting setting, Options options) {
    // NiFi's own words, which a placeholder in a component's state gives.
    if (setting == Setting.ENABLED && value.matches("(?i)(EN|DIS)ABLED|STOPPED|RUNNING")) {
      return String.valueOf(!value.equalsIgnoreCase("DISABLED"));
    }
    for (String choice : setting.choices()) {
      if (Spelling.of(choice).equals(Spelling.of(value))) {
        return choice;
      }
    }
    if (setting == Setting.RUN_SCHEDULE && Setting.isCron(value)) {
      return cron(value, options);
    }
    setting
        .expectedInsteadOf(value)
        .ifPresent(
            expected -> {
              throw refuse(value, expected);
            });
    return value;
  }

  private static String cron(String value, Options options) {
    try {
      return options.cron().apply(value);
    } catch (IllegalArgumentException e) {
      throw new FlowstampException(
          Kind.INVALID_SCHEDULE, "", "the schedule " + value + ": " + e.getMessage());
    }
  }

  private static FlowstampException refuse(String value, String expected) {
    return new FlowstampException(
        Kind.NOT_ALLOWABLE, "", "expected " + expected + ", found \"" + value + "\"");
  }
}
