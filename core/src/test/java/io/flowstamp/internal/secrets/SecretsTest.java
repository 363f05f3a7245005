package io.flowstamp.internal.secrets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.config.Config;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://h/db?user=a&password=%s&ssl=true",
        "jdbc:sqlserver://h:1433;user=a;password=%s;encrypt=true",
        "postgres://me@corp:%s@h:5432/db",
        "jdbc:oracle:thin:scott/%s@//h:1521/x",
        "Driver={x};UID=a;PWD={%s}",
        "AccountName=a;AccountKey=%s;EndpointSuffix=x",
        "https://h/c?sv=1&sig=%s",
        "https://h/v1?api_key=%s",
        "Authorization: %s",
        "Bearer %s",
        "Module required username=\"a\" password=\"%s\";",
        "{\"client_secret\": \"%s\", \"id\": 1}",
        "sqoop --password %s --table t",
        "-s -u svc:%s https://h",
        "--user;svc:%s;-s",
        "mysql -h db -p%s sales",
        "-u root -p %s -e x",
        "sshpass -p '%s' ssh h",
        "--client-secret %s",
        "keytool -storepass %s",
        "CREATE USER a IDENTIFIED BY '%s'",
        "<actions><attribute>db.password</attribute><id>1</id><value>%s</value></actions>",
        "<entry key=\"apiKey\">%s</entry>"
      })
  void masksACredentialAndNothingElse(String form) {
    assertThat(Secrets.masked(form.formatted("hu/sh-77+31")))
        .isEqualTo(form.formatted(Secrets.MASK));
  }

  @Test
  void aPasswordMayHoldWhatEndsOtherValues() {
    assertThat(Secrets.masked("Server=h;Password=a b&c")).isEqualTo("Server=h;Password=********");
    assertThat(Secrets.masked("amqp://u:p@ss:w@h/v")).isEqualTo("amqp://u:********@h/v");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://h:8443/users/a@b.org",
        "abfss://data@account/x",
        "jdbc:h2:mem;password=#{pw};user=${config.user}",
        "in db.password: no such key",
        "Basic Authentication Username",
        "partition key=day",
        "mkdir -p out && find . -print -path x",
        "docker run -u 1000:1000 -p 8080:80 -p9090 image",
        "beeline -u jdbc:hive2://h:10000/db",
        "db.password: application.properties:12"
      })
  void leavesOtherTextsAlone(String text) {
    assertThat(Secrets.masked(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "db.password.prod,true",
    "DB_PASS,true",
    "storage.accountKey,true",
    "credentials,true",
    "Authorization,true",
    "passive.mode,false",
    "author,false",
    "partition.key,false"
  })
  void masksByASecretWordAnywhereInTheName(String name, boolean masked) {
    assertThat(Secrets.shown(name, "v")).isEqualTo(masked ? Secrets.MASK : "v");
    assertThat(Secrets.shown(name, "#{p}")).isEqualTo("#{p}");
    assertThat(Secrets.readsAsSecret(name)).isFalse();
  }

  @Test
  void noProblemQuotesACredential() {
    String text = "jdbc:x://h?password=" + "hush".repeat(30) + "&db=${config.nope}";

    assertThatThrownBy(() -> Resolver.of(Config.load()).resolve(text))
        .hasMessageContaining("${config.nope}")
        .hasMessageNotContaining("hush");
    assertThat(new FlowstampException(Kind.NOT_ALLOWABLE, text, "found " + text))
        .hasMessageNotContaining("hush");
  }

  @Test
  void theShellsFolderIsNoSecret() {
    assertThat(Config.builder().environment(Map.of("PWD", "/")::get).build().looksSecret("PWD"))
        .isFalse();
    assertThat(Config.of(Map.of("PWD", "hush")).isSecret("PWD")).isTrue();
  }

  @Test
  void nothingIsLeftOfSecretsThatOverlap() {
    assertThat(Secrets.without("1 abcdef 2 abc", List.of("abc", "", "abcd", "cdef")))
        .isEqualTo("1 ******** 2 ********");
    assertThat(Secrets.masked("?token=ab cd&pwd=other", List.of("ab cd", "pw")))
        .isEqualTo("?token=********&********d=********");
  }
}
