package io.flowstamp.nar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.config.Config;
import io.flowstamp.problem.FlowstampException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.apache.nifi.util.MockComponentLog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchedConfigTest {
  private final MockComponentLog log = new MockComponentLog("config", this);
  @TempDir Path folder;
  private Config.Builder files;
  private WatchedConfig watched;

  @BeforeEach
  void watch() throws IOException {
    write("application-prod.yml", "other: 1");
    files = Config.builder().file(write("application.properties", "config.a=old")).profile("prod");
    watched = new WatchedConfig(files, log);
  }

  private Path write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }

  private String settled() {
    watched.refresh();
    watched.refresh();
    return value();
  }

  private String value() {
    return watched.config().withCategory("sales").entry("config.a").rawValue();
  }

  @Test
  void keepsTheInstanceWhileNothingChanges() throws IOException {
    Config first = watched.config();
    write("application.properties", "config.a=old");
    settled();
    assertThat(watched.config()).isSameAs(first);
  }

  @Test
  void seesAnEditThatKeepsSizeAndTime() throws IOException {
    FileTime time = Files.getLastModifiedTime(folder.resolve("application.properties"));
    Files.setLastModifiedTime(write("application.properties", "config.a=new"), time);
    assertThat(settled()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "application-prod.properties",
        "application.properties.override",
        "categories/sales.properties"
      })
  void seesAFileComeChangeAndGo(String name) throws IOException {
    Path file = write(name, "config.a=added");
    assertThat(settled()).isEqualTo("added");
    write(name, "config.a=changed");
    assertThat(settled()).isEqualTo("changed");
    Files.delete(file);
    assertThat(settled()).isEqualTo("old");
    assertThat(log.getErrorMessages()).isEmpty();
  }

  @Test
  void passesOverAFileThatIsBeingWritten() throws IOException {
    write("application.properties", "config.a=ne");
    watched.refresh();
    assertThat(value()).isEqualTo("old");
    write("application.properties", "config.a=new");
    watched.refresh();
    assertThat(value()).isEqualTo("old");
    watched.refresh();
    assertThat(value()).isEqualTo("new");
  }

  @ParameterizedTest
  @CsvSource({
    "application-prod.yml, 'a: [unclosed'",
    "categories/sales.yml, 'a: [unclosed'",
    "application-prod.properties, config.b=\\uZZ",
    "categories/sales.properties, nifi.putfile.directory=C:\\data",
    "application.properties.override, nifi.putfile[My Name].directory=x"
  })
  void keepsTheLastGoodStateUntilAFileIsMended(String name, String broken) throws IOException {
    write("application.properties", "config.a=new");
    write(name, broken);
    assertThat(settled()).isEqualTo("old");
    assertThat(log.getErrorMessages().get(0).getArgs())
        .anyMatch(argument -> argument.toString().contains(name));
    assertThatThrownBy(() -> new WatchedConfig(files, log)).isInstanceOf(FlowstampException.class);

    write(name, "");
    assertThat(settled()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"application.properties", "application-prod.yml"})
  void keepsTheLastGoodStateWithoutAFileThatItNeeds(String name) throws IOException {
    Config first = watched.config();
    Files.delete(folder.resolve(name));
    settled();
    assertThat(watched.config()).isSameAs(first);
    assertThat(log.getErrorMessages()).isNotEmpty();
  }

  @Test
  void aSlipInAnotherProgramsKeyIsBorneOnlyFromTheStart() throws IOException {
    write("application.properties", "config.a=new\ntheirs=\\d");
    assertThat(settled()).isEqualTo("old");

    watched = new WatchedConfig(files, log);
    write("application.properties", "config.a=newer\ntheirs=\\d");
    assertThat(settled()).isEqualTo("newer");
  }

  @Test
  void followsAFolderOfSecrets() throws IOException {
    watched = new WatchedConfig(files.file(write("secrets/config.a", "one\n").getParent()), log);
    write("secrets/config.a", "two\n");
    assertThat(settled()).isEqualTo("two");
  }
}
