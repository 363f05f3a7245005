package io.flowstamp.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What rules and placeholders reach, and what is an error when they reach nothing. */
class RulesTest {
  private static final Group TOP = new Group("t", "Top", null, "Main", Set.of());
  private static final Group EAST = new Group("e", "East", TOP, null, Set.of());
  private static final Group WEST = new Group("w", "West", TOP, null, Set.of());
  private static final Map<Setting, String> PRESENT = Map.of(Setting.PRESENT, "true");

  private static Component of(
      Role role, String name, Group group, Map<Setting, String> settings, Property... properties) {
    String id = role == Role.GROUP ? name.substring(0, 1).toLowerCase() : group.id() + name;
    return new Component(
        role,
        id,
        role.hasType() ? "a.PutFile" : "",
        name,
        group,
        List.of(properties),
        settings,
        Location.of("flow", 1));
  }

  private static Property property(String key, String value) {
    return new Property(Descriptor.named(key), value, 1);
  }

  private static Component store(String name, Group group, String directory) {
    return of(Role.PROCESSOR, name, group, PRESENT, property("Directory", directory));
  }

  private static Component context(String name, Property... parameters) {
    return of(Role.PARAMETERS, name, Group.NONE, Map.of(), parameters);
  }

  private static Resolution resolve(Map<String, String> config, Component... flow) {
    return Resolver.of(Config.of(config)).compile(List.of(flow)).resolve();
  }

  @Test
  void theLongerPathWins() {
    Map<String, String> rules =
        Map.of(
            "nifi.putfile[store].directory",
            "/any",
            "nifi.putfile[East / Store].directory",
            "/east",
            "nifi.putfile[top/east/store].directory",
            "/whole");

    assertThat(resolve(rules, store("Store", EAST, "/e"), store("Store", WEST, "/w")).changes())
        .extracting(Change::after)
        .containsExactly("/whole", "/any");
  }

  @Test
  void aNameWithASlashGoesBeforeAPath() {
    Component[] flow = {store("Store", EAST, "/e"), store("East/Store", WEST, "/w")};

    assertThat(resolve(Map.of("nifi.putfile[east/store].directory", "/new"), flow).changes())
        .extracting(change -> change.component().name())
        .containsExactly("East/Store");
  }

  @Test
  void parametersAreSetByTheirExactNameFirstAndAddedWhereGroupsSeeThem() {
    Component[] flow = {
      store("Store", TOP, "/a"),
      context("Main", property("db.url", "dev"), property("DB_URL", "dev")),
      context("Base", property("size", "1"))
    };
    Map<String, String> rules =
        Map.of(
            "nifi.parameter.db.url",
            "prod",
            "nifi.parameter.+size",
            "2",
            "nifi.parameter.+new",
            "3",
            "nifi.parameter[base].+own",
            "4",
            "nifi.parameter.of.another.template",
            "5");

    assertThat(resolve(rules, flow).orThrow().changes())
        .extracting(change -> change.component().name(), Change::key, Change::after)
        .containsExactlyInAnyOrder(
            tuple("Main", "db.url", "prod"),
            tuple("Main", "new", "3"),
            tuple("Base", "size", "2"),
            tuple("Base", "own", "4"));
  }

  @ParameterizedTest
  @CsvSource({
    "@back_pressure_count, 5, true",
    "@back_pressure_count, five, false",
    "@back_pressure_count, #{p}, false",
    "@back_pressure_size, 20 gb, true",
    "@back_pressure_size, 20, false",
    "@expiration, 1 day, true",
    "@expiration, $nifi{x}, false",
    "@expiraton, 1 day, false",
    "expiration, 1 day, false",
    "@load_balance_strategy, ROUND_ROBIN, true",
    "@load_balance_strategy, random, false"
  })
  void aConnectionTakesOnlyWhatNifiWould(String key, String value, boolean taken) {
    Map<Setting, String> settings =
        Map.of(
            Setting.BACK_PRESSURE_COUNT,
            "1",
            Setting.BACK_PRESSURE_SIZE,
            "1 GB",
            Setting.EXPIRATION,
            "0 sec",
            Setting.LOAD_BALANCE_STRATEGY,
            "");

    Resolution resolution =
        resolve(
            Map.of("nifi.connection[get -> put]." + key, value),
            of(Role.CONNECTION, "Get->Put", TOP, settings));

    assertThat(resolution.failed()).isEqualTo(!taken);
    assertThat(resolution.changes())
        .extracting(Change::after)
        .isEqualTo(taken ? List.of(value) : List.of());
  }

  @Test
  void settingsAndOtherTextsHoldPlaceholders() {
    Property name =
        new Property(Descriptor.named("@name").withExpressions(false), "Get ${config.x}", 1);
    Component flow =
        new Component(
            Role.PROCESSOR,
            "id",
            "A",
            name.value(),
            TOP,
            List.of(),
            Map.of(Setting.RUN_SCHEDULE, "${config.n} min"),
            List.of(name),
            Location.of("flow"));

    assertThat(resolve(Map.of("config.x", "$$ ##{p}", "config.n", "5"), flow).orThrow().changes())
        .extracting(Change::after)
        .containsExactly("5 min", "Get $$ #{p}");
    assertThat(resolve(Map.of("config.n", "soon"), flow).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.NOT_ALLOWABLE, Kind.MISSING_KEY);
  }

  @Test
  void aSettingThatResolvesToNothingIsAnError() {
    Component flow = of(Role.PROCESSOR, "a", TOP, Map.of(Setting.RUN_SCHEDULE, "${config.n}"));

    assertThat(resolve(Map.of("config.n", ""), flow).failed()).isTrue();
  }

  @Test
  void whatIsAbsentNeedsNoValues() {
    Component[] flow = {
      of(Role.GROUP, "East", TOP, PRESENT),
      store("Store", new Group("i", "Inner", EAST, null, Set.of()), "${config.no}"),
      store("Audit", WEST, "${config.no}")
    };
    Map<String, String> rules =
        Map.of("nifi.group[east].@present", "false", "nifi.putfile[audit].@present", "FALSE");

    assertThat(resolve(rules, flow).orThrow().changes())
        .extracting(Change::key)
        .containsExactly("@present", "@present");
    assertThat(resolve(Map.of(), flow).problems()).hasSize(2);
  }

  @Test
  void aServiceThatTheFlowLacksIsAnOutsideOne() {
    Property pool = new Property(Descriptor.named("Pool").withServiceReference(true), null, 1);

    assertThat(
            resolve(
                    Map.of("nifi.putfile.pool", "Warehouse"),
                    of(Role.PROCESSOR, "a", TOP, PRESENT, pool))
                .orThrow()
                .changes())
        .extracting(Change::after, Change::outsideService)
        .containsExactly(tuple("Warehouse", true));
  }

  @ParameterizedTest
  @CsvSource({
    "nifi.putfile.directry, ERROR",
    "nifi.all_processors.directroy, ERROR",
    "nifi.putfile[store].banana, ERROR",
    "nifi.putfile.banana, WARNING",
    "nifi.all_processors.banana,",
    "nifi.getfile.directry,"
  })
  void aRuleWithoutItsProperty(String rule, Severity expected) {
    Resolver resolver = Resolver.of(Config.of(Map.of(rule, "x")));
    List<Component> flow = List.of(store("Store", TOP, "/a"));

    assertThat(resolver.compile(flow).resolve().problems())
        .noneMatch(problem -> problem.message().contains("+"))
        .extracting(Problem::severity)
        .isEqualTo(expected == null ? List.of() : List.of(expected));
    assertThat(resolver.with(Option.LENIENT).compile(flow).resolve().problems())
        .extracting(Problem::severity)
        .isEqualTo(expected == null ? List.of() : List.of(Severity.NOTE));
  }

  @Test
  void anotherNameOfAPropertySetsThatOneAndNothingIsAddedBesideAStrangeKey() {
    TypeKnowledge types =
        new TypeKnowledge() {
          @Override
          public Descriptor describeAdded(Component component, String key) {
            return Descriptor.named(key);
          }

          @Override
          public List<Descriptor> meant(Component component, String name) {
            return name.equals("Folder") ? List.of(Descriptor.named("Directory")) : List.of();
          }

          @Override
          public List<String> strangeKeys(Component component) {
            return List.of("Old");
          }
        };
    List<Component> flow = List.of(store("Store", TOP, "/a"));

    for (String rule : List.of("nifi.putfile.Folder", "nifi.putfile.+Folder")) {
      assertThat(
              Resolver.of(Config.of(Map.of(rule, "x")))
                  .compile(flow, List.of(), types)
                  .resolve()
                  .changes())
          .extracting(Change::key)
          .containsExactly("Directory");
    }
    assertThat(
            Resolver.of(Config.of(Map.of("nifi.putfile.+New", "x")))
                .compile(flow, List.of(), types)
                .resolve()
                .problems())
        .singleElement()
        .matches(problem -> problem.isError() && problem.message().contains("[Old]"));
  }

  @Test
  void aScheduleIsTakenOrRefused() {
    Map<Setting, String> settings = Map.of(Setting.RUN_SCHEDULE, "0 sec", Setting.ENABLED, "true");
    Resolver resolver = Resolver.of(Config.of(Map.of()));
    Plan one = resolver.compile(List.of(of(Role.INPUT, "Files", TOP, settings)));
    Plan two =
        resolver.compile(
            List.of(of(Role.INPUT, "Files", TOP, settings), of(Role.INPUT, "Mail", TOP, settings)));
    Feed daily = Feed.of(Map.of("schedule", Map.of("schedulingPeriod", "1 day")));

    assertThat(one.resolve(daily).changes()).extracting(Change::after).containsExactly("1 day");
    assertThat(two.resolve(daily).failed()).isTrue();
    assertThat(one.resolve(Feed.of(Map.of("schedule", Map.of("every", "1 day")))).failed())
        .isTrue();
    assertThat(two.resolve(Feed.of(Map.of("inputProcessorName", "Fils"))).failed()).isTrue();
  }
}
