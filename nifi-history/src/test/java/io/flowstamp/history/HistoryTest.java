package io.flowstamp.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private Releases nifi;

  @BeforeEach
  void start(@TempDir Path folder) {
    nifi = new Releases(folder);
  }

  private static String source(String name, String field, String key, String displayName) {
    return """
        class %s {
          static final PropertyDescriptor %s = new PropertyDescriptor.Builder()
              .name("%s")
              .displayName("%s")
              .description("Enough text that stays the same for git to see a renamed file.")
              .description("And some more of it, as a real processor has hundreds of lines.")
              .build();
          List<PropertyDescriptor> getSupportedPropertyDescriptors() { return List.of(%2$s); }
        }"""
        .formatted(name, field, key, displayName);
  }

  @Test
  void coversTheLastOfNifi1AndEachLaterReleaseInOrder() throws Exception {
    nifi.component("p.Early", "class Early {}").tag("1.9.0").remove("p.Early");
    nifi.component("p.A", "class A {}").tag("1.10.0").nar("trial-nar").tag("2.0.0-M1");
    nifi.nar("second-nar").tag("2.9.0").nar("first-nar").tag("2.10.0");

    assertThat(nifi.table())
        .containsExactly(
            "p.A",
            "type|..2.9.0|p.A|first-nar",
            "type|2.10.0..|p.A|first-nar",
            "type|2.9.0..2.10.0|p.A|second-nar");
  }

  @Test
  void joinsKeysThatChangedWithoutAMigration() throws Exception {
    nifi.component("p.A", source("A", "URL", "url", "Address")).tag("1.0.0");
    nifi.component("p.A", source("A", "ADDRESS", "Address", "Address")).tag("2.0.0");
    nifi.component("p.A", source("A", "ADDRESS", "Where", "Where")).tag("2.1.0");
    nifi.component("p.A", source("A", "SIZE", "Size", "Size")).tag("2.2.0");

    assertThat(nifi.table())
        .filteredOn(line -> line.startsWith("alias"))
        .containsExactly("alias|2.0.0..2.1.0|url|Address", "alias|2.1.0..2.2.0|Address|Where");
  }

  @Test
  void followsAClassToAnotherPackageAndName() throws Exception {
    nifi.component("p.A", "class A {}").tag("1.0.0").remove("p.A");
    nifi.component("q.A", source("A", "K", "k", "k")).tag("2.0.0").remove("q.A");
    nifi.component("q.B", source("B", "K", "k", "k")).tag("2.1.0");

    assertThat(nifi.table())
        .containsExactly(
            "p.A",
            "see|..|q.B",
            "q.A",
            "see|..|q.B",
            "q.B",
            "type|..2.0.0|p.A|first-nar",
            "type|2.0.0..2.1.0|q.A|first-nar",
            "type|2.1.0..|q.B|first-nar",
            "property|2.0.0..|k|-");
  }

  @Test
  void aRenamedFileThatLostPropertiesIsOnlyASuccessor() throws Exception {
    nifi.component("p.A", source("A", "K", "k", "k")).tag("1.0.0").remove("p.A");
    nifi.component("p.B", source("B", "K", "other", "k")).tag("2.0.0");

    assertThat(nifi.table())
        .startsWith("p.A", "type|..2.0.0|p.A|first-nar", "successor|2.0.0..|p.B");
  }

  @Test
  void namesOnlySuccessorsThatTheReleaseHas() throws Exception {
    nifi.component("p.A", "@DeprecationNotice(alternatives = B.class, reason = \"p.C\") class A {}")
        .component("p.B", "@DeprecationNotice(classNames = {\"p.C\", \"p.Nowhere\"}) class B {}")
        .component("p.C", "class C {}")
        .component("p.D", "class D {}")
        .tag("1.0.0");
    nifi.remove("p.A").tag("2.0.0").remove("p.B").tag("2.1.0").remove("p.C").tag("2.2.0");
    nifi.successors.put("C", "D");
    nifi.successors.put("C", "Typo");

    assertThat(nifi.table())
        .startsWith(
            "p.A",
            "type|..2.0.0|p.A|first-nar",
            "successor|2.0.0..2.1.0|p.B",
            "successor|2.1.0..2.2.0|p.C",
            "successor|2.2.0..|p.D",
            "p.B");
    assertThat(nifi.report).contains("successors.txt: no release has Typo");
  }

  @Test
  void refusesACheckoutWithoutTheReleaseTags() throws Exception {
    nifi.tag("2.0.0");

    assertThatIOException().isThrownBy(nifi::table).withMessageContaining("git fetch --tags");
  }
}
