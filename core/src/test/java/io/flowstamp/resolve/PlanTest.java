package io.flowstamp.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.rules.Rules;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
  private static final Map<String, String> BASE =
      Map.of(
          "config.a",
          "A",
          "config.dir",
          "/${host}/${metadata.x}",
          "config.twice",
          "${config.dir}${metadata.y}${config.dir}",
          "host",
          "h",
          "config.p",
          "#{${metadata.x}}",
          "config.call",
          "$nifi{a.${metadata.x}:append(${metadata.y})}",
          "config.u.v",
          "U",
          "nifi.updateattribute.r",
          "rule-${config.a}");
  private static final List<String> TEXTS =
      List.of(
          "${config.a}",
          "${config.twice}",
          "${config.no:-d}",
          "${filename}",
          "${metadata.x}",
          "$${config.a}/${metadata.y}",
          "a$${metadata.x}",
          "${metadata.x}${metadata.y}${f}",
          "${f:append('${metadata.x}-${metadata.y}')}",
          "${f:equals(${metadata.x})}",
          "${config.${metadata.x}.v:-none}",
          "${metadata.x:-d}",
          "#{${metadata.x}}",
          "${metadata.x:toUpper()}",
          "${config.p}",
          "$${config.dir}",
          "$${config.twice:trim()}",
          "${metadata.x}#{p}",
          "${a ${metadata.x}",
          "${config.call}");

  private static Component setter(String name, Map<String, String> values) {
    return Component.processor(
        "org.apache.nifi.processors.attributes.UpdateAttribute", name, new TreeMap<>(values));
  }

  private static Component component(
      Role role, String type, String name, Descriptor descriptor, String value) {
    Map<Setting, String> settings =
        Map.of(
            Setting.ENABLED, "true", Setting.RUN_SCHEDULE, "0 sec", Setting.CONCURRENT_TASKS, "1");
    return new Component(
        role,
        "id-" + name,
        type,
        name,
        Group.NONE,
        List.of(new io.flowstamp.flow.Property(descriptor, value, 0)),
        settings,
        Location.of("flow"));
  }

  private static Resolution resolve(
      Map<String, String> config, Map<String, ?> feed, Component... components) {
    return Resolver.of(Config.of(config)).compile(List.of(components)).resolve(Feed.of(feed));
  }

  private static List<String> summary(Resolution resolution) {
    List<String> lines = new ArrayList<>();
    resolution
        .changes()
        .forEach(c -> lines.add(c.place() + "=" + c.after() + " " + c.source().label()));
    resolution.problems().stream()
        .map(p -> p.place() + " " + p.kind())
        .sorted()
        .forEach(lines::add);
    return lines;
  }

  @Provide
  Arbitrary<Map<String, String>> layers() {
    return Arbitraries.maps(
            Arbitraries.of(
                "config.a",
                "config.no",
                "config.dir",
                "host",
                "filename",
                "config.u.v",
                "nifi.updateattribute.r",
                "nifi.updateattribute[b].r",
                "nifi.all_processors.k3",
                "nifi.updateattribute[a].+new",
                "nifi.updateattribute.nope"),
            Arbitraries.of("own", "", "${host}", "${metadata.y}", "${config.a}"))
        .ofMaxSize(4);
  }

  @Provide
  Arbitrary<String> fields() {
    return Arbitraries.of("u", "v w", "", "$", "{", "}", "#", "'", "\"", "\\", "\n", "é")
        .list()
        .ofMaxSize(3)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "3", tries = 2000)
  void aFeedsOwnLayerEqualsCompilingWithIt(
      @ForAll("layers") Map<String, String> layer, @ForAll("fields") String x) {
    Map<String, String> values = new HashMap<>(Map.of("r", "old"));
    TEXTS.forEach(text -> values.put("k" + TEXTS.indexOf(text), text));
    Component[] flow = {
      setter("a", values),
      setter("b", Map.of("r", "${config.no:-}")),
      setter("c", Map.of("r", "old"))
    };
    Map<String, String> merged = new HashMap<>(BASE);
    merged.putAll(layer);

    assertThat(summary(resolve(BASE, Map.of("x", x, "y", "Y", "config", layer), flow)))
        .isEqualTo(summary(resolve(merged, Map.of("x", x, "y", "Y"), flow)));
  }

  private static List<Object> inFull(Change change) {
    return Arrays.asList(
        change.after(),
        change.isSecret(),
        change.references().stream().map(read -> read + "=" + change.shownValue(read)).toList(),
        change.deferred(),
        change.problems().stream().map(Problem::kind).toList());
  }

  @Property(seed = "4", tries = 1000)
  void aStencilGivesWhatFullEvaluationGives(
      @ForAll("fields") String x, @ForAll("fields") String y, @ForAll Set<Option> chosen) {
    Feed feed = Feed.of(Map.of("x", x, "y", y));
    Config config = Config.of(BASE);
    Options plain = Options.DEFAULT;
    Options options = plain.choosing(chosen);
    Map<String, String> values = new HashMap<>();
    TEXTS.forEach(text -> values.put("k" + TEXTS.indexOf(text), text));
    ComponentIndex flow =
        new ComponentIndex(List.of(setter("a", values)), List.of(), TypeKnowledge.NONE);
    CompiledSites compiled = CompiledSites.of(options, config, new Rules(config.entries()), flow);
    Names names = new Names(config, feed, Set.of(), false);

    Change[] planned = compiled.complete(names, new BitSet(), Budget.of(feed));

    if (!chosen.contains(Option.SHARED)) {
      assertThat(compiled.open()).filteredOn(open -> open.stencil() >= 0).hasSizeGreaterThan(4);
    }
    for (int i = 0; i < planned.length; i++) {
      Site site = compiled.sites().get(i);
      Change full = new Decider(options, names).decide(site).change();
      if (planned[i] == null) {
        assertThat(full.after()).isEqualTo(site.property().value());
      } else {
        assertThat(inFull(planned[i])).as(site.property().value()).isEqualTo(inFull(full));
      }
    }
  }

  private static final Resolver REMEMBERING = Resolver.of(Config.of(BASE));

  @Property(seed = "5", tries = 1000)
  void aTextThatRecursGivesWhatItGivesTheFirstTime(
      @ForAll("layers") Map<String, String> layer, @ForAll("fields") String x) {
    Feed feed = Feed.of(Map.of("x", x, "y", "Y", "config", layer));
    TEXTS.forEach(text -> assertResolvesAsInFull(text, feed));
  }

  @Provide
  Arbitrary<String> mixtures() {
    Arbitrary<String> between =
        Arbitraries.of("/", "$", "#", "{", "}", "'", "\\", "${", "#{p}", "${a:append('", "')}");
    return Arbitraries.oneOf(Arbitraries.of(TEXTS), between)
        .list()
        .ofMinSize(2)
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "6", tries = 5000)
  void aNewTextOfKnownPlaceholdersGivesWhatFullEvaluationGives(
      @ForAll("mixtures") String text,
      @ForAll("layers") Map<String, String> layer,
      @ForAll("fields") String x) {
    assertResolvesAsInFull(text, Feed.of(Map.of("x", x, "y", "Y", "config", layer)));
  }

  private static void assertResolvesAsInFull(String text, Feed feed) {
    Change full = REMEMBERING.explain(text, feed);
    if (Problem.anyError(full.problems())) {
      assertThatThrownBy(() -> REMEMBERING.resolve(text, feed))
          .isInstanceOfSatisfying(
              FlowstampException.class, e -> assertThat(e.problems()).isEqualTo(full.problems()));
    } else {
      assertThat(REMEMBERING.resolve(text, feed)).as(text).isEqualTo(full.after());
    }
  }

  @Test
  void whatWasReadAndWhatLostCanBeShown() {
    Map<String, String> config =
        Map.of(
            "config.dir",
            "/in/${metadata.x}",
            "nifi.updateattribute.k",
            "ruled",
            "nifi.all_processors.k",
            "hush",
            "flowstamp.secrets",
            "nifi.all_processors.k");

    Change kept =
        resolve(config, Map.of("x", "u"), setter("a", Map.of("k", "$${config.dir}")))
            .changes()
            .get(0);

    assertThat(kept.references()).map(kept::shownValue).containsExactly("/in/u", "u");
    assertThat(kept.lost()).map(kept::shownText).containsExactly("ruled", "********");
    assertThat(kept.isFeedSpecific()).isFalse();
  }

  @Test
  void aFieldGivenBothNestedAndDottedHasOneValue() {
    Map<String, ?> feed =
        Map.of("db", new TreeMap<>(Map.of("a.b", "dotted", "a", Map.of("b", "nested"))));

    assertThat(resolve(Map.of(), feed, setter("a", Map.of("k", "${metadata.db.a.b}"))).changes())
        .extracting(Change::after)
        .containsExactly("nested");
    assertThat(REMEMBERING.explain("${metadata.db.a.b}", Feed.of(feed)).after())
        .isEqualTo("nested");
  }

  @ParameterizedTest
  @CsvSource({
    "Script Body, true",
    "groovyx-script-body, true",
    "initScript, true",
    "Description, false",
    "SUBSCRIPTION, false",
    "Transcript, false"
  })
  void aPropertyHoldsAScriptOnlyIfThatIsAWordOfItsName(String name, boolean script) {
    Descriptor descriptor = Descriptor.named(name).withExpressions(false);
    Component flow = component(Role.PROCESSOR, "A", "a", descriptor, "${config.a}${x}");

    assertThat(resolve(Map.of("config.a", "A"), Map.of(), flow).failed()).isEqualTo(!script);
  }

  @Test
  void namesMatchHoweverTheirCharactersAreComposed() {
    String decomposed = Normalizer.normalize("Été", Normalizer.Form.NFD);
    Component flow = Component.processor("A", decomposed + "…", Map.of(decomposed, "old"));

    for (String rule : List.of("nifi.a[été…].été", "nifi.a[été...]." + decomposed)) {
      assertThat(resolve(Map.of(rule, "new"), Map.of(), flow).changes())
          .extracting(Change::after)
          .containsExactly("new");
    }
  }

  @Test
  void aRuleMayNameAnAllowableValueOrAService() {
    Descriptor mode =
        Descriptor.named("Mode")
            .constrained(true, null, Map.of("fast-mode", "Fast", "slow-mode", "Slow"));
    Component[] flow = {
      component(Role.PROCESSOR, "A", "a", mode, "slow-mode"),
      component(
          Role.PROCESSOR, "B", "b", Descriptor.named("Pool").withServiceReference(true), null),
      component(Role.SERVICE, "Pool", "My Pool", Descriptor.named("URL"), null)
    };

    assertThat(
            resolve(Map.of("nifi.a.mode", "Fast", "nifi.b.pool", "My Pool"), Map.of(), flow)
                .changes())
        .extracting(Change::after)
        .containsExactly("fast-mode", "id-My Pool");
    assertThat(
            resolve(Map.of("nifi.a.mode", "Quick", "nifi.b.pool", "My Pol"), Map.of(), flow)
                .problems())
        .allMatch(Problem::isError)
        .extracting(Problem::kind)
        .containsExactly(Kind.NOT_ALLOWABLE, Kind.NOT_ALLOWABLE);
    assertThat(resolve(Map.of("nifi.a.mode", ""), Map.of(), flow).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.REQUIRED_UNSET);
  }

  @Test
  void anExpressionNeedsExpressionLanguageUnlessItIsAScriptsOwn() {
    Map<String, String> config = Map.of("config.a", "A");
    Descriptor filter = Descriptor.named("Filter").withExpressions(false);
    Descriptor script = Descriptor.named("Script Body").withExpressions(false);

    assertThat(
            resolve(
                    config,
                    Map.of(),
                    component(Role.PROCESSOR, "A", "a", filter, "${config.a}${filename}"))
                .problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.NO_EXPRESSION_LANGUAGE);
    assertThat(
            resolve(
                    config,
                    Map.of(),
                    component(Role.PROCESSOR, "A", "a", script, "${f(${config.a})} ${x}"))
                .orThrow()
                .changes())
        .extracting(Change::after)
        .containsExactly("${f(A)} ${x}");
  }

  @Test
  void aTieIsAnErrorUnlessOnlyOneIsDeclared() {
    Component tied = Component.processor("A", "a", Map.of("a-b", "1", "a.b", "2"));
    Component declared = setter("s", Map.of("Store State", "1", "store_state", "2"));

    assertThat(resolve(Map.of("nifi.a.a_b", "x"), Map.of(), tied).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.AMBIGUOUS_MATCH);
    assertThat(
            resolve(Map.of("nifi.updateattribute.store_state", "x"), Map.of(), declared).changes())
        .extracting(Change::key)
        .containsExactly("Store State");
  }

  @Test
  void aFeedSchedulesItsInputAndDisablesTheOthers() {
    Descriptor any = Descriptor.named("k");
    Component[] flow = {
      component(Role.INPUT, "GetFile", "Files", any, null),
      component(Role.INPUT, "GetSFTP", "Remote", any, null),
      component(Role.INPUT, "TriggerCleanup", "Cleanup", any, null)
    };
    Map<String, Object> schedule = Map.of("schedulingPeriod", "5 min", "concurrentTasks", 2);

    assertThat(
            resolve(Map.of(), Map.of("inputProcessorName", "remote", "schedule", schedule), flow)
                .changes())
        .extracting(c -> c.component().name(), Change::key, Change::after)
        .containsExactlyInAnyOrder(
            tuple("Files", "@enabled", "false"),
            tuple("Remote", "@run_schedule", "5 min"),
            tuple("Remote", "@concurrent_tasks", "2"));
    Resolution undecided = resolve(Map.of(), Map.of("schedule", schedule), flow);
    assertThat(undecided.changes()).isEmpty();
    assertThat(undecided.problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.AMBIGUOUS_INPUT);
  }

  @Test
  void aFeedsSlipsAreErrors() {
    Map<String, Object> feed =
        Map.of(
            "config",
            Map.of("hive.schema", "x"),
            "properties",
            List.of(Map.of("processorName", "a", "key", "kk", "value", "1")));

    assertThat(
            resolve(
                    Map.of("config.hive.schema", "h"),
                    feed,
                    setter("a", Map.of("k", "${config.hive.schema}")))
                .problems())
        .extracting(Problem::message)
        .containsExactly(
            "the processor a has no property kk; did you mean k?",
            "the feed's config takes whole keys: write config.hive.schema, not hive.schema");
  }

  @Test
  void aPropertyThatOnlyReadsAsASecretMayBeDeclaredNone() {
    Component flow = Component.processor("A", "a", Map.of("csv.token", "${metadata.x}"));

    assertThat(resolve(Map.of(), Map.of("x", "|"), flow).changes().get(0).isSecret()).isTrue();
    assertThat(
            resolve(
                    Map.of(),
                    Map.of("x", "|", "config", Map.of("flowstamp.not-secrets", "csv.token")),
                    flow)
                .changes()
                .get(0)
                .isSecret())
        .isFalse();
  }

  @Test
  void aKeptKeyInASensitivePropertyIsNoSecretButAVariableHidesNone() {
    Descriptor password = Descriptor.named("password");
    List<Component> flow =
        List.of(
            component(Role.SERVICE, "Pool", "a", password, "$${config.password}"),
            component(Role.VARIABLES, "", "b", password, "${config.password}"));
    Resolution resolution =
        Resolver.of(Config.of(Map.of("config.password", "pw")))
            .with(Option.WITHHOLD_SECRETS)
            .compile(flow)
            .resolve();

    assertThat(resolution.changes())
        .extracting(Change::after)
        .containsExactly("${config.password}");
    assertThat(resolution.problems()).extracting(Problem::kind).containsExactly(Kind.SECRET_LEAK);
  }

  @Test
  void allValuesTogetherHaveALimit() {
    Map<String, String> values = new HashMap<>();
    "abcdefgh".chars().forEach(key -> values.put("k" + key, "${metadata.big}"));
    Feed feed = Feed.of(Map.of("big", "x".repeat(3 << 20)));
    Plan plan = Resolver.of(Config.of(Map.of())).compile(List.of(setter("a", values)));

    assertThat(plan.resolve(feed).changes()).hasSize(8);
    assertThat(plan.resolve(feed.untrusted()).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.LIMIT_EXCEEDED);
  }

  @Test
  void aSecretInAFeedCannotReachAPlainProperty() {
    Map<String, Object> feed = Map.of("db", Map.of("user", "u", "password", "s3cr3t"));

    for (String text :
        List.of(
            "${metadata.db.password}",
            "${metadata.db}",
            "${x.${metadata.db.password}}",
            "${config.token:-s3cr3t}")) {
      Resolution resolution = resolve(Map.of(), feed, setter("a", Map.of("k", text)));
      assertThat(resolution.problems()).extracting(Problem::kind).containsExactly(Kind.SECRET_LEAK);
      assertThat(resolution.problems() + " " + resolution.outcomes()).doesNotContain("s3cr3t");
    }
  }
}
