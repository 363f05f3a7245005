package io.flowstamp.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpringConventionsTest {
  private static final String ON = "spring.config.activate.on-profile";

  @TempDir Path dir;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(dir.resolve(name).getParent());
    return Files.writeString(dir.resolve(name), text.replace('~', '\n').replace("ON", ON));
  }

  private static String read(String text, Path file, String profiles) {
    Config.Builder builder = Config.builder().file(file).environment(Map.of("STAGE", "prod")::get);
    Splitter.on(' ').omitEmptyStrings().split(profiles).forEach(builder::profile);
    return Resolver.of(builder.build()).resolve(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a.properties;a=1~#---~ON=prod~a=2",
        "a.properties;a=1~!---~a=2~ON=dev, prod",
        "a.properties;a=1~# Production~#---~# eu too~ON=prod~a=2",
        "a.properties;a=1~# -----~ON=prod~a=2",
        "a.properties;a=1~#---~ON=prod~#-----~# banner~#---~a=2",
        "a.properties;a=2~#---~ON=!prod~a=1",
        "a.properties;#---~ON=prod~a=2~b=2~#---~b=3~#---~ON=default~a=1",
        "a.yml;a: 1~---~spring:~  config.activate:~    on-profile: [qa, prod]~a: 2",
        "a.yml;a: 1~---~spring.profiles: prod~a: 2"
      })
  void aDocumentAppliesOnlyUnderItsProfile(String name, String text) throws IOException {
    Path file = write(name, text);

    assertThat(read("${a}", file, "") + read("${a}", file, "prod")).isEqualTo("12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a & b;true",
        "a & c;false",
        "a & !c;true",
        "c | b;true",
        "!(a | c);false",
        "(c | a) & (b | c) & a;true",
        "c, !a;false"
      })
  void profilesCombine(String condition, String holds) throws IOException {
    Path file = write("a.properties", "x=false~#---~ON=a,b~#---~ON=" + condition + "~x=true");

    assertThat(read("${x}", file, "a b")).isEqualTo(holds);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "spring.profiles.active=prod;'';prod",
        "spring.profiles.active=${STAGE:dev};'';prod",
        "spring.profiles.active=prod;dev;dev",
        "spring.profiles.include=native,prod;'';prod",
        "spring.profiles.include=prod;dev;dev",
        "spring.profiles.default=dev;'';dev",
        "spring.profiles.group.live[0]=dev~spring.profiles.group.live[1]=prod;live;prod",
        "spring.config.import=more/b.yml;'';imported",
        "spring.config.import=optional:file:none.yml,file:more/env[.yml];'';hinted",
        "spring.config.import=configtree:tree/;'';mounted",
        "spring.config.import=more/b.yml;prod;prod"
      })
  void aFileChoosesProfilesAndImports(String line, String profiles, String expected)
      throws IOException {
    write("a-dev.yml", "a: dev");
    write("a-prod.yml", "a: loses to the properties file");
    write("a-prod.properties", "a=prod");
    write("more/b.yml", "a: imported~spring.config.import: ../a.properties");
    write("more/env", "a: hinted");
    write("tree/a", "mounted~");

    assertThat(read("${a}", write("a.properties", line + "~a=base"), profiles)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "spring.profiles.active=prdo;a-prdo.properties",
        "spring.profiles.active=${NOT_SET};not set",
        "spring.config.import=none.yml;optional:none.yml",
        "spring.config.import=optional:configserver:x;cannot import",
        "spring.config.activate.on-cloud-platform=kubernetes;not supported",
        "spring.config.active.on-profile=prod;not supported",
        "ON=\"prod\";expected profiles",
        "ON=a & b | c;expected profiles",
        "ON=a~ON=b;start another",
        "ON=default~spring.profiles.active=x;too late"
      })
  void whatWouldNotWorkIsAnError(String text, String message) throws IOException {
    Path file = write("a.properties", text);

    assertThatThrownBy(() -> read("", file, "")).hasMessageContainingAll("a.properties:", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"a.yml;hosts: [a, b]", "a.properties;hosts[1]=b~hosts[0]=a"})
  void aListIsReadWholeOrByItem(String name, String text) throws IOException {
    assertThat(read("${hosts} ${hosts[1]}", write(name, text), "")).isEqualTo("a,b b");
  }

  @Test
  void aVariableIsFoundUnderItsRelaxedName() {
    Map<String, String> variables =
        Map.of(
            "DB_HOST", "h", "DB_MAXSIZE", "1", "DB_MIN_SIZE", "2", "HOSTS_0", "3", "PATH", "/bin");
    Config config = Config.builder().environment(variables::get).build();

    assertThat(
            Stream.of("db.host", "db.max-size", "db.min-size", "hosts[0]", "path")
                .flatMap(key -> config.variable(key).stream())
                .map(Map.Entry::getValue))
        .containsExactly("h", "1", "2", "3");
  }

  @Test
  void eachFileOfAFolderIsASecretAndOnlyText() throws IOException {
    write("secrets/db.login", "a${b}\\c\r~");
    write("secrets/api/id", "two~lines~");
    write("secrets/..data/db.login", "hidden");
    Files.write(dir.resolve("secrets/store.jks"), new byte[] {(byte) 0xfe});
    Config config = Config.load(dir.resolve("secrets"));

    assertThat(config.entries()).map(Entry::key).containsExactly("api.id", "db.login", "store.jks");
    assertThat(config.entries()).allMatch(config::isSecret);
    assertThat(Resolver.of(config).explainKeys(key -> key.slip().isEmpty(), null).values())
        .map(Change::after)
        .containsExactly("two\nlines", "a${b}\\c");
    assertThatThrownBy(() -> Resolver.of(config).resolve("${store.jks}"))
        .hasMessageContaining("not UTF-8");
    assertThat(config.secretFile("secrets/api/id", Location.of(dir + "/a.yml")))
        .contains("two\nlines");
  }

  @Test
  void aFolderOfConfigurationFilesIsNotTakenForSecrets() throws IOException {
    write("config/application.yml", "a: 1");

    assertThatThrownBy(() -> Config.load(dir.resolve("config")))
        .hasMessageContaining("name this file");
  }

  @ParameterizedTest
  @CsvSource({
    "web_site.properties,a=own",
    "Web Site.yml,a: own",
    "web_site-prod.properties,a=own",
    "web_site.properties,a=x~#---~ON=prod~a=own"
  })
  void aCategoryHasProfilesToo(String name, String text) throws IOException {
    write("categories/" + name, text);
    write("a-prod.yml", "a: prod");
    Config config = Config.builder().file(write("a.properties", "a=base")).profile("prod").build();

    assertThat(Resolver.of(config).resolve("${a}", Feed.of(Map.of("category", "Web Site"))))
        .isEqualTo("own");
  }
}
