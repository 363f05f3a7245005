package io.flowstamp.testkit;

import static io.flowstamp.testkit.Greeter.SECRET;
import static io.flowstamp.testkit.Greeter.SHORT_SECRET;
import static io.flowstamp.testkit.Greeter.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.flowstamp.problem.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class TemplateKitTest {
  @TempDir Path folder;

  /** What an author would write; only the tests below run it. */
  static class Author {
    static TemplateKit next;
    static Path golden;

    @RegisterExtension final TemplateKit kit = next;

    @TestFactory
    Stream<DynamicTest> everyFeed() {
      return kit.forEachFeed(
          List.of("dev", "prod"), flow -> assertThat(flow).matchesGoldenFileIn(golden.toString()));
    }
  }

  private Events run(TemplateKit kit, boolean update) {
    Author.next = kit;
    Author.golden = folder.resolve("golden");
    return EngineTestKit.engine("junit-jupiter")
        .configurationParameter(TemplateKit.UPDATE, String.valueOf(update))
        .selectors(selectClass(Author.class))
        .execute()
        .testEvents();
  }

  private static List<String> names(Events events) {
    return events.map(event -> event.getTestDescriptor().getDisplayName()).toList();
  }

  private Path approved() {
    assertThat(names(run(Greeter.kit(), true).succeeded())).hasSize(4);
    return folder.resolve("golden/prod/sales.orders.json");
  }

  private static void matches(TemplateKit kit, Path file) {
    assertThat(kit.stamp("sales.orders", "prod")).matchesGoldenFile(file);
  }

  @Test
  void oneTestForEachFeedAndProfileAndABadFeedFailsOnlyItsOwn() throws IOException {
    approved();
    Path bad = Files.writeString(folder.resolve("bad.json"), "{");
    Events events = run(Greeter.kit().feeds(bad.toString()), false);
    assertThat(names(events.succeeded()))
        .containsExactly(
            "sales.orders [dev]", "sales.orders [prod]", "sales.users [dev]", "sales.users [prod]");
    assertThat(names(events.failed())).hasSize(2).allMatch(name -> name.contains("bad.json"));
  }

  @Test
  void goldenFilesAreWrittenOnlyOnRequestAndWithoutSecrets() {
    assertThat(names(run(Greeter.kit(), false).failed())).hasSize(4);
    assertThat(folder).isEmptyDirectory();
    fails(
        () -> matches(Greeter.kit(), folder.resolve("none.json")),
        "none.json does not exist",
        "-Dflowstamp.update=true");
    assertThat(approved()).content().contains("Good day").doesNotContain(SECRET, SHORT_SECRET);
  }

  @Test
  void flowWithASecretIsNotWritten() throws IOException {
    TemplateKit leaking = Greeter.edited(folder, "${config.db.password}", SHORT_SECRET);
    assertThat(names(run(leaking, true).failed())).hasSize(4);
    assertThat(folder.resolve("golden")).doesNotExist();
  }

  @Test
  void changedTemplateGivesADiff() throws IOException {
    Path file = approved();
    Files.writeString(file, Files.readString(file).replace("\n", "\r\n"));
    matches(Greeter.kit(), file);
    TemplateKit changed = Greeter.edited(folder, "1 min", "2 min");
    fails(
        () -> matches(changed, file),
        "@@ -10,7 +10,7 @@",
        "-        \"schedulingPeriod\": \"1 min\",",
        "+        \"schedulingPeriod\": \"2 min\",");
  }

  @Test
  void secretInAGoldenFileStaysOutOfTheDiff() throws IOException {
    Path file = approved();
    String withSecret = "\"Password\": \"" + SHORT_SECRET + "\"";
    Files.writeString(file, Files.readString(file).replace("\"Password\": null", withSecret));
    fails(() -> matches(Greeter.kit(), file), "holds secrets", "\"Signer\" / Password");
    Files.writeString(file, "{");
    fails(() -> matches(Greeter.kit(), file), "is no flow");
  }

  @Test
  void unknownFeed() {
    fails(() -> Greeter.kit().stamp("sales.order"), "did you mean sales.orders?");
  }

  @Test
  void seesOnlyTheEnvironmentThatItIsGiven() throws IOException {
    Path config = Files.writeString(folder.resolve("a.properties"), "config.greeting=${user.dir}");
    assertThat(Greeter.kit().config(config.toString()).stamp("sales.orders"))
        .hasProblem(Kind.MISSING_KEY, "user.dir");
  }

  @Test
  void kitWithoutFeedsStampsOnce() throws Throwable {
    List<DynamicTest> tests =
        TemplateKit.of(Greeter.FOLDER + "flow.json")
            .forEachFeed(flow -> assertThat(flow).hasNoProblems())
            .toList();
    assertThat(tests).hasSize(1);
    fails(tests.get(0).getExecutable()::execute, "Greeter: expected no problems");
  }
}
