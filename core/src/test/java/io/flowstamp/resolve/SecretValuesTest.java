package io.flowstamp.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where secrets come from, and what counts as one. */
class SecretValuesTest {
  @TempDir Path dir;

  private Resolver resolver(String... lines) throws IOException {
    Path file = Files.write(dir.resolve("application.properties"), List.of(lines));
    return Resolver.of(Config.builder().file(file).environment(Map.of("HOST", "h")::get).build());
  }

  private static Component pool(String password) {
    return Component.service("Pool", "DB", Map.of("Password", password));
  }

  private static Component tag(String key, String value) {
    return Component.processor("UpdateAttribute", "Tag", Map.of(key, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a ${b}\n", "a ${b}\r\n", "\uFEFFa ${b}"})
  void aFileIsASecretWithoutItsLineEnd(String content) throws IOException {
    Files.writeString(dir.resolve("pw-h"), content);

    assertThat(resolver("config.a=${file:pw-${HOST}}").explainKeys(key -> true, null).values())
        .extracting(Change::after, Change::isSecret)
        .containsExactly(tuple("a ${b}", true));
  }

  @Test
  void anUntrustedFeedChoosesNoFile() throws IOException {
    Files.writeString(dir.resolve("pw"), "s3cr3t");
    Resolver resolver = resolver("config.a=${file:${metadata.x}}");
    Feed feed = Feed.of(Map.of("x", "pw"));

    assertThat(resolver.resolve("${config.a}", feed)).isEqualTo("s3cr3t");
    assertThat(resolver.explain("${config.a}", feed.untrusted()).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.UNTRUSTED_FEED);
  }

  @ParameterizedTest
  @CsvSource({
    "${env:HOST}, x=, h",
    "${env:NONE:-d}, x=, d",
    "${env:dev}, x=, dev",
    "${env:HOST}, env=prod, prod",
    "${file:a.txt}, file=b.txt, b.txt",
    "${vault:x}, vault=v, v",
    "${url:http://h}, x=, http://h"
  })
  void aWordBeforeAColonKeepsItsMeaningWhereItHasOne(String value, String other, String expected)
      throws IOException {
    assertThat(resolver("config.a=" + value, other).resolve("${config.a}")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vault:db/pw",
        "aws-secretsmanager:pw",
        "keyvault:pw",
        "env:db_password",
        "file:none",
        "env:NONE"
      })
  void aPathIsNeverTakenForTheValue(String placeholder) throws IOException {
    Change change = resolver("config.a=${" + placeholder + "}").explain("${config.a}", null);

    assertThat(change.problems()).singleElement().matches(Problem::isError);
  }

  @Test
  void aMissingVariableIsReportedOnce() throws IOException {
    Resolver resolver = resolver("config.a=${DB_PASSWORD}", "config.b=${env:DB_PASSWORD}");

    assertThat(
            resolver
                .compile(List.of(pool("${config.a}"), pool("${config.b}")))
                .resolve()
                .problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.MISSING_VARIABLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"${PIN}", "${env:PIN}", "${file:none}", "{cipher}00", "${db.password}"})
  void withoutTheSecretsTheyAreWithheldAndStillRefusedElsewhere(String value) throws IOException {
    Resolver resolver =
        resolver("config.a=" + value).with(Option.WITHOUT_SECRETS, Option.DEFER_TO_PARAMETERS);

    Resolution resolution =
        resolver.compile(List.of(pool("${config.a}"), pool("$${config.a}"))).resolve();

    assertThat(resolution.problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.MISSING_SECRET);
    assertThat(resolution.changes()).extracting(Change::after).containsExactly(null, "#{config.a}");
    assertThat(resolution.changes().get(1).deferred())
        .extracting(Deferred::value)
        .containsOnlyNulls();
    assertThat(
            resolver
                .compile(List.of(pool("${config.a}"), tag("k", "${config.a}")))
                .resolve()
                .problems())
        .extracting(Problem::kind)
        .contains(Kind.SECRET_LEAK);
  }

  @Test
  void aKeyThatFillsASensitivePropertyIsASecretButNotEachPartOfOne() throws IOException {
    Resolver resolver = resolver("pin=7731", "config.a=${pin}", "config.stage=prod");
    Component plain = tag("k", "${pin}-${config.stage}");
    Feed ruling = Feed.of(Map.of("config", Map.of("nifi.service.db.password", "${config.a}")));

    assertThat(resolver.compile(List.of(plain, pool("${config.a}"))).resolve().problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.SECRET_LEAK);
    assertThat(resolver.compile(List.of(plain, pool("old"))).resolve(ruling).problems())
        .extracting(Problem::kind)
        .containsExactly(Kind.SECRET_LEAK);
    assertThat(resolver.compile(List.of(plain, pool("pw-${config.stage}"))).resolve().problems())
        .isEmpty();
  }

  @Test
  void whatLooksSecretIsWrittenButShownNowhere() throws IOException {
    Resolver resolver =
        resolver(
            "config.url=jdbc:x://h/db?user=${who}&password=${pin}",
            "who=me",
            "pin=7731",
            "config.credentials=7731");
    Component flow =
        Component.processor(
            "A", "a", Map.of("URL", "${config.url}", "Args", "-c ${config.credentials}"));

    List<Change> changes = resolver.compile(List.of(flow)).resolve().orThrow().changes();

    assertThat(changes).hasSize(2);
    for (Change change : changes) {
      assertThat(change.after()).contains("7731");
      assertThat(change.shownAfter()).doesNotContain("7731");
      assertThat(change.references())
          .map(change::shownValue)
          .isNotEmpty()
          .noneMatch(shown -> shown.contains("7731"));
    }
    assertThat(changes)
        .flatMap(change -> change.references().stream().map(change::shownValue).toList())
        .contains("me");
  }

  @Test
  void aDynamicPropertyIsSensitiveAsItsValueNeedsAndItsTypeAllows() throws IOException {
    Resolver resolver = resolver("config.first=1", "config.api.key=k");

    assertThat(
            resolver
                .compile(List.of(tag("next_page_token", "${config.first}")))
                .resolve()
                .changes())
        .extracting(Change::after, Change::isSensitive)
        .containsExactly(tuple("1", false));
    assertThat(
            resolver(
                    "config.first=1",
                    "nifi.updateattribute.+page_token=${config.first}",
                    "nifi.updateattribute.+api_token=t")
                .compile(List.of(tag("k", "v")))
                .resolve()
                .changes())
        .extracting(Change::key, Change::isSecret)
        .containsExactlyInAnyOrder(tuple("page_token", false), tuple("api_token", true));
    for (boolean allowed : List.of(true, false)) {
      TypeKnowledge types =
          new TypeKnowledge() {
            @Override
            public Descriptor describeAdded(Component component, String key) {
              return Descriptor.named(key);
            }

            @Override
            public Optional<Boolean> hidesDynamic(Component component) {
              return Optional.of(allowed);
            }
          };

      Resolution resolution =
          resolver.compile(List.of(tag("X-Id", "${config.api.key}")), List.of(), types).resolve();

      assertThat(resolution.failed()).isEqualTo(!allowed);
      assertThat(resolution.outcomes().get(0).isSensitive()).isEqualTo(allowed);
    }
  }
}
