package io.flowstamp.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every command finds the same parts, however the flows are named to it. */
class PartFoldersTest {
  private static final String TEMPLATE =
      """
      {"flowContents": {"identifier": "t", "name": "T", "processors": [],
        "processGroups": [{"identifier": "g", "name": "store", "processors": []}]}}""";
  private static final String PART =
      """
      {"flowContents": {"identifier": "s", "name": "store", "processors": [{"identifier": "p",
        "name": "Put", "type": "a.Put", "properties": {"Directory": "/from/the/part"}}]}}""";

  @TempDir Path dir;
  private Shell shell;

  @BeforeEach
  void aTemplateBelowItsPart() throws IOException {
    shell = new Shell(dir);
    write("flows/sales/t.json", TEMPLATE);
    write("flows/parts/store.json", PART);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(dir.resolve(file).getParent());
    Files.writeString(dir.resolve(file), text);
  }

  @Test
  void fromWithinTheFolderOfTheTemplate() throws IOException {
    assertThat(shell.cd("flows/sales").runAlone("flowstamp resolve t.json", ""))
        .contains("/from/the/part");
  }

  @Test
  void aFolderFarAboveThatHappensToHaveTheNameHoldsNoParts() throws IOException {
    write("parts/shop/t.json", TEMPLATE);
    write("parts/other/store.json", PART);
    assertThat(shell.run("flowstamp resolve parts/shop/t.json")).doesNotContain("/from/the/part");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flows", ".", "flows/parts flows/sales"})
  void checkTakesNoPartForATemplate(String paths) throws IOException {
    write(
        "flows/parts/unused.json", PART.replace("store", "unused").replace("/from", "${config.x}"));
    assertThat(shell.run("flowstamp check " + paths)).doesNotContain("config.x");
    assertThat(shell.run(1, "flowstamp check flows/parts/unused.json")).contains("config.x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flows/t.json", "flows/sales/t.json", "flows/sales"})
  void bothSidesOfADiffHaveThem(String flows) throws IOException {
    write("flows/t.json", TEMPLATE);
    write("flowstamp.yaml", "name: acme\nflows: [" + flows + "]\n");
    shell.commit();
    shell.edit("flows/parts/store.json", "/from/the/part", "/new");
    assertThat(shell.run("flowstamp diff --base HEAD")).contains("/from/the/part -> /new");
  }

  @Test
  void noneIsWrittenOver() throws IOException {
    assertThat(shell.run(1, "flowstamp resolve flows/sales/t.json -o flows/parts/store.json"))
        .contains("this file is an input");
    write("flowstamp.yaml", "name: acme\nflows: [flows/sales/t.json]\n");
    assertThat(shell.run(1, "flowstamp resolve -o flows/parts/store.json"))
        .contains("this file is an input");
    assertThat(dir.resolve("flows/parts/store.json")).hasContent(PART);
  }
}
