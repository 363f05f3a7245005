package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Holds a value to what its property or setting allows, and turns the names people use into NiFi's.
 */
final class Constraints {
  private Constraints() {}

  // Compiled only if a flow sets a schedule or a service.
  private static final class Patterns {
    static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    static final Pattern COUNT = Pattern.compile("[1-9][0-9]{0,5}");
    static final Pattern PERIOD =
        Pattern.compile(
            "(?i)[0-9.]+\\s*(ns|nanos?|nanoseconds?|ms|millis?|milliseconds?|s|secs?|seconds?|m|mins?|minutes?"
                + "|h|hrs?|hours?|d|days?|w|wks?|weeks?)");
  }

  static Written apply(String value, Site site, Options options) {
    Descriptor descriptor = site.destination().descriptor();
    if (site.setting() != null) {
      return Written.plain(setting(value.strip(), site.setting(), options));
    } else if (descriptor.serviceReference() && site.flow() != null) {
      return service(value, site.flow().servicesSeenFrom(site.component()));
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

  private static Written service(String value, List<List<Component>> scopes) {
    List<Component> all = scopes.stream().flatMap(List::stream).toList();
    if (all.stream().anyMatch(service -> service.id().equals(value))) {
      return Written.plain(value);
    }
    for (List<Component> scope : scopes) {
      List<Component> named = named(value, scope, Component::name);
      if (named.size() > 1) {
        String message = named.size() + " controller services are named " + value + "; give the id";
        throw new FlowstampException(Kind.AMBIGUOUS_MATCH, "", message);
      } else if (named.size() == 1) {
        return Written.plain(named.get(0).id());
      }
    }
    if (Patterns.ID.matcher(value).matches()) {
      return Written.plain(value);
    }
    String offer = Nearest.offer(value, all.stream().map(Component::name).toList());
    String message = "no controller service in reach has the name or id " + value + offer;
    Problem unknown = Problem.of(Kind.NOT_ALLOWABLE, "", message);
    return Written.plain(value, offer.isEmpty() ? unknown.as(Severity.WARNING) : unknown);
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
    for (String choice : setting.choices()) {
      if (Spelling.of(choice).equals(Spelling.of(value))) {
        return choice;
      }
    }
    if (!setting.choices().isEmpty()) {
      throw refuse(value, "one of " + String.join(", ", setting.choices()));
    }
    if (setting == Setting.CONCURRENT_TASKS && !Patterns.COUNT.matcher(value).matches()) {
      throw refuse(value, "a whole number from 1");
    }
    if (setting == Setting.CONCURRENT_TASKS || Patterns.PERIOD.matcher(value).matches()) {
      return value;
    }
    if (setting != Setting.RUN_SCHEDULE || value.split("\\s+").length < 5) {
      String cron = setting == Setting.RUN_SCHEDULE ? ", or a cron schedule" : "";
      throw refuse(value, "a time period such as 30 sec" + cron);
    }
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
