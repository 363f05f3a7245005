package io.flowstamp.flowtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.flowtest.internal.file.TestLimits;
import io.flowstamp.flowtest.internal.suite.FirstTest;
import io.flowstamp.flowtest.internal.suite.Suite;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.flowtest.internal.suite.Trial.Place;
import io.flowstamp.memory.Sketch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteTest extends Folder {
  private static final String CASE = "{name: %s, given: {Get: [{}]}, expect: {Store: []}}";

  @BeforeEach
  void withAStep() {
    step("ReplaceText", Map.of());
  }

  private List<String> run(String environment, List<String> patterns, String... only)
      throws IOException {
    return Suite.of(environment(environment), patterns, List.of(only)).trials().stream()
        .map(it -> it.name() + " " + it.feed())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          given: {Get: [{}]}                                         | the case expects nothing
          given: {Get: [{}]}, expect: {}                             | the case expects nothing
          expect: {Store: []}                                        | the case is given nothing
          given: {Get: []}, expect: {Store: []}                      | no FlowFile is listed
          given: {Get: [{}]}, expect: {Store: }                      | [] lists none
          given: {Get: [{}]}, expcet: {Store: []}                    | did you mean expect?
          given: {Get: [{content: a,b}]}, expect: {Store: []}        | a comma needs quotes
          given: {Get: [{}]}, expect: {Stroe: []}                    | did you mean Store?
          given: {Get: [{}]}, expect: {'Step:sucess': []}            | did you mean success?
          given: {Get: [{}]}, expect: {Get: []}                      | nothing can arrive
          given: {Get: [{relationship: x}]}, expect: {Store: []}     | it has success
          given: {Get: [{file: nothing}]}, expect: {Store: []}       | no such file
          given: {Get: [{file: ../..}]}, expect: {Store: []}         | no file within the project
          given: {Get: [{attributes: {uuid: 1}}]}, expect: {Store: []} | cannot set an attribute
          given: {Get: [{content: '${config.rot}'}]}, expect: {Store: []} | config.root
          given: {Get: [{content: '${config.password}'}]}, expect: {Store: []} | is a secret
          given: {Get: [{}]}, expect: {Store: [{json: '{a'}]}        | not valid JSON
          given: {Get: [{}]}, expect: {Store: [{properties: {Directry: x}}]} | did you mean Directory?
          given: {Get: [{}]}, expect: {Store: [{count: 101, content: x}]} | as [{count: 101}]
          given: {Get: [{}]}, expect: {Store: []}, real: Get         | none runs in a test
          given: {Get: [{}]}, expect: {Store: []}, mock: {Get: {}}   | use given
          given: {Get: [{}]}, expect: {Store: []}, mock: {Step: {}}, real: Step | has a mock too
          given: {Get: [{}]}, expect: {Store: []}, timeout: 5        | a time such as
          """)
  void aMistakeIsToldOnceAtItsLine(String keys, String words) throws IOException {
    write("tests/t.yaml", "feeds: '*'\ncases:\n  - {name: a, " + keys + "}\n");

    assertThat(Suite.mistakes(environment("dev"), List.of()))
        .allMatch(it -> it.isError() && String.valueOf(it.origin()).endsWith("t.yaml:3"))
        .filteredOn(it -> it.message().contains(words))
        .hasSize(1);
  }

  @Test
  void contentsPastTheLimitAreRefused() throws IOException {
    write("tests/large", "x".repeat(TestLimits.SENT_BYTES + 1));

    assertThatThrownBy(() -> trial("given: {Get: [{file: large}]}, expect: {Store: []}"))
        .hasMessageContaining("past the limit of 4 MB");
  }

  @Test
  void designTimePlaceholdersResolveAndAllElseIsText() throws IOException {
    String nifis = "${x} $${y} #{p} ${a b} ${} ${f:toUpper()} $$";
    Trial trial =
        trial(
            "given: {Get: [{content: '%s|${metadata.note}|${zone}|${config.root:toUpper()}|$${config.none:-7}'}]},"
                    .formatted(nifis)
                + " expect: {Store: []}");

    assertThat(trial.given().get(0).content().orElseThrow())
        .asString(UTF_8)
        .isEqualTo(nifis + "|a $$ ${b} #{c}|eu|/DATA|$7");
  }

  @Test
  void aStepIsNamedByItsGroupsWhereItsNameIsNotEnough() throws IOException {
    for (String group : List.of("A", "B")) {
      Sketch inner = flow.group(group);
      inner.inputPort("in " + group);
      inner.processor("log " + group, "LogMessage", Map.of()).put("name", "Log: it");
      inner.terminate("log " + group, "success");
      inner.connect("in " + group, "log " + group);
    }

    assertThatThrownBy(() -> trial("given: {Get: [{}]}, expect: {'Log: it': []}"))
        .hasMessageContaining("write A / Log: it or B / Log: it");
    Trial trial = trial("given: {Get: [{}]}, expect: {'B/Log: it:success': []}");
    Place place = trial.expected().get(0).place();
    assertThat(place.step().element().identifier()).isEqualTo("log B");
    assertThat(trial.nameOf(place)).isEqualTo("B / Log: it:success");
  }

  @Test
  void namesakesInOneGroupGoByTheirIdentifiers() throws IOException {
    flow.processor("0194e3a1-0000", "PutFile", Map.of()).put("name", "Store");
    flow.connect("Get", "0194e3a1-0000", "success");

    assertThatThrownBy(() -> trial("given: {Get: [{}]}, expect: {Store: []}"))
        .hasMessageContaining("write Store (Store) or Store (0194e3a1)");
    assertThat(trial("given: {Get: [{}]}, expect: {Store (0194e3a1): []}").expected()).hasSize(1);
  }

  @Test
  void filesCasesAndFeedsArePicked() throws IOException {
    write("tests/t.yaml", "cases: [%s, %s]".formatted(CASE, CASE).formatted("one", "two"));
    write("tests/more/all.yml", "template: t\nfeeds: '*'\ncases: [" + CASE.formatted("all") + "]");
    write("tests/data.yaml", "id: 7");

    assertThat(run("dev", List.of()))
        .containsExactly("all orders", "all leads", "one orders", "two orders");
    assertThat(run("dev", List.of("tests/t.yaml"), "leads"))
        .containsExactly("one leads", "two leads");
    assertThat(run("dev", List.of("wo"))).containsExactly("two orders");
    assertThatThrownBy(() -> run("dev", List.of("one", "three")))
        .hasMessageContainingAll("three", "no test file or case");
  }

  @Test
  void aRunWithoutATestIsAnError() {
    assertThatThrownBy(() -> run("dev", List.of())).hasMessageContaining("there is no test");
  }

  @Test
  void aFeedOfAnotherEnvironmentIsNoMistakeButASlipIs() throws IOException {
    write("feeds-prod.csv", "feedName,deploy.state\nleads,absent\n");
    write("tests/t.yaml", "feeds: leads\ncases: [" + CASE.formatted("a") + "]");
    Suite prod = Suite.of(environment("prod"), List.of(), List.of());
    assertThat(prod.trials()).isEmpty();
    assertThat(prod.absent()).hasSize(1);

    write("tests/t.yaml", "feeds: laeds\ncases: [" + CASE.formatted("a") + "]");
    assertThatThrownBy(() -> run("dev", List.of())).hasMessageContaining("did you mean leads?");
  }

  @Test
  void aFirstTestHasTheSourcesAndStandInsAndNoMistake() throws IOException {
    flow.processor("Call: 'it'", "InvokeHTTP", Map.of());
    flow.connect("Get", "Call: 'it'", "success");
    flow.connect("Call: 'it'", "Store", "Response", "Failure");

    assertThat(FirstTest.write(environment("dev"), "t"))
        .content()
        .contains("Get: [{relationship: success,", "\"Call: 'it'\": {relationship: Response}")
        .contains("Store: [{}]  # a stand-in")
        .doesNotContain("Step");
    assertThat(run("dev", List.of())).hasSize(1);
    assertThatThrownBy(() -> FirstTest.write(environment("dev"), "t"))
        .hasMessageContaining("exists");
  }

  @Test
  void anUnsetCredentialHidesNoMistakeAndStopsNoTest() throws IOException {
    write("application.properties", "config.root=sftp://me:${STORE_CREDENTIAL}@host");

    assertThat(FirstTest.write(environment("dev"), "t")).exists();
    assertThat(run("dev", List.of())).hasSize(1);

    testCase("given: {Get: [{}]}, expect: {Stroe: []}");

    assertThat(Suite.mistakes(environment("dev"), List.of()))
        .anyMatch(it -> it.message().contains("did you mean Store?"));
  }

  @Test
  void aFirstTestGoesBySuccess() throws IOException {
    flow.connect("Get", "Store", "duplicate");

    assertThat(FirstTest.write(environment("dev"), "t"))
        .content()
        .contains("Get: [{relationship: success,");
  }
}
