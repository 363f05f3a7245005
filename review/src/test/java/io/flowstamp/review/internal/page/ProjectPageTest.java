package io.flowstamp.review.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import io.flowstamp.review.Review;
import io.flowstamp.review.internal.page.Stampings.Listed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Reviews changes to a copy of the example {@code warehouse}, as a person would. */
class ProjectPageTest extends InBrowser {
  private static final Path EXAMPLE = Path.of("../examples/warehouse");

  @TempDir Path copy;

  @BeforeEach
  void copyTheExample() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLE)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(EXAMPLE.relativize(file)));
      }
    }
  }

  private void edit(String file, UnaryOperator<String> edit) throws IOException {
    String before = Files.readString(copy.resolve(file));
    assertThat(edit.apply(before)).isNotEqualTo(before);
    Files.writeString(copy.resolve(file), edit.apply(before));
  }

  private void configure(String line) throws IOException {
    edit("application.properties", it -> it + line + "\n");
  }

  private void addFeeds(int count) throws IOException {
    String rows =
        IntStream.range(0, count)
            .mapToObj(i -> "t%d,more,append,shop.t%1$d,t%1$d,,,,\n".formatted(i))
            .collect(Collectors.joining());
    edit("feeds.csv", it -> it.replaceFirst("\n", "\n" + rows));
  }

  private Environment environment(String name) {
    return Project.load(copy).environment(name).withConfig(it -> it.environment(variable -> null));
  }

  private Review review() {
    return Review.of(environment("prod"), EXAMPLE.toString());
  }

  private Stampings stampings(String name) {
    Environment environment =
        environment(name).asForetold().withSettings(it -> it.withSecrets(false));
    List<Problem> faults = new ArrayList<>();
    List<Listed> flows =
        environment.inventory(faults::add).members().stream()
            .map(it -> new Listed(Listing.of(it, Optional.of(environment.project())), it.stamp()))
            .toList();
    return new Stampings(name, flows, faults);
  }

  /** The page of a command. */
  private String page(String command) {
    return switch (command) {
      case "diff" -> review().html();
      case "against" -> Review.of(stampings("dev"), stampings("prod"), Map.of()).html();
      default ->
          ExplanationPage.render("warehouse", stampings("prod"), Map.of("Environment", "prod"));
    };
  }

  private static void open(String flow) {
    browser.findElement(By.xpath("//*[@id='index']/*[@data-depth=0]//b[.='" + flow + "']")).click();
  }

  /** The whole card of a box, with what it keeps folded. */
  private static String read(String name) {
    press("0");
    box(name).click();
    card().findElements(By.cssSelector("details:not([open]) summary")).forEach(it -> it.click());
    return card().getText();
  }

  private static String flowOnShow() {
    return texts(".trail:not([hidden]) button").get(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"diff", "against"})
  void whatDidNotChangeHasTheFeedsOwnValues(String command) throws IOException {
    configure("nifi.putsql.@concurrent_tasks=2");
    show(page(command), "");
    for (String table : List.of("orders", "customers")) {
      open("sales/" + table);
      assertThat(read("Copy rows"))
          .contains("INSERT INTO landing." + table + " SELECT * FROM shop." + table);
    }
    open("web/clicks");
    assertThat(read("Move searches")).contains("shop.searches_outbox");
    assertThat(one("#details").getDomProperty("textContent"))
        .doesNotContain("${metadata.", "${config.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"diff", "against", "explain"})
  void everyProblemIsListedAndAtItsComponent(String command) throws IOException {
    edit(
        "flowstamp.yaml",
        it ->
            it.replace("append/failed", "append/faild")
                .replace("drain/failed: errors/in", "drain/failed: errors/inn"));
    configure("nifi.putsql[copy_rows].batch_size=${config.nope}");
    show(page(command), "");
    assertThat(texts("article:not([hidden]) .problem.error .message"))
        .hasSize(3)
        .containsExactlyElementsOf(review().problems().stream().map(Problem::message).toList());
    follow("failed");
    assertThat(flowOnShow()).isEqualTo("web/clicks");
    assertThat(card().getText()).contains("errors has no input port inn", "flowstamp.yaml:6");
    assertThat(box("failed").getDomAttribute("class")).contains("error");
    for (String feed : List.of("sales/orders", "sales/customers")) {
      open(feed);
      assertThat(card().getText()).contains("append has no output port faild");
      assertThat(box("Copy rows").getText()).contains("1 error");
      assertThat(read("Copy rows")).contains("no such key config.nope", "not resolved");
      assertThat(texts("article:not([hidden]) .value.after")).doesNotContain("not resolved");
    }
  }

  @Test
  void aListThatCannotBeReadRemovesNoCopy() throws IOException {
    edit("feeds.csv", it -> it.replace("clicks, searches", "clicks, searches, clicks"));
    assertThat(review().differences()).isEmpty();
    show(page("diff"), "");
    open("web/clicks");
    assertThat(card().getText()).contains("is the same as item 1");
    assertThat(one("#details").getDomProperty("textContent")).doesNotContain("removed");
  }

  @Test
  void whatDeployWouldRefuseIsAtItsComponent() throws IOException {
    Files.delete(copy.resolve("flows/parts/report.json"));
    configure("nifi.putsql[move_searches].+note=a\\u0001b");
    assertThat(review().problems())
        .allMatch(it -> it.severity() == Severity.WARNING)
        .map(Problem::kind)
        .containsOnly(Kind.NOT_STARTED, Kind.UNWRITABLE_TEXT);
    assertThat(review().text()).doesNotContain("incomplete");
    show(page("diff"), "");
    open("web/clicks");
    assertThat(box("Report").getText()).contains("1 warning");
    assertThat(box("Move clicks").getText()).doesNotContain("warning");
    assertThat(read("Move searches")).contains("NiFi would drop the character U+0001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"diff", "against", "explain"})
  void templateThatCannotBeReadIsOnThePage(String command) throws IOException {
    edit("flows/drain.json", it -> it.substring(0, 100));
    show(page(command), "");
    assertThat(texts("article:not([hidden]) .problem.error"))
        .anyMatch(it -> it.contains("drain.json"));
    assertThat(card().getText()).doesNotContain("removed");
  }

  @Test
  void causeNamesItsKeyRuleOrField() throws IOException {
    edit("application.properties", it -> it.replace("connections=8", "connections=4"));
    configure("nifi.putsql[copy_rows].@concurrent_tasks=2");
    edit("feeds.csv", it -> it.replace("shop.orders,", "shop.sales,"));
    show(page("diff"), "");
    assertThat(card().getText())
        .containsPattern("config.db.connections\\s+\\S*application.properties:6")
        .containsPattern(
            "nifi.putsql\\[copy_rows].@concurrent_tasks\\s+\\S*application.properties:7")
        .containsPattern("metadata.source\\s+\\S*feeds.csv:2");
    follow("Warehouse");
    assertThat(card().getText()).containsSubsequence("8", "4", "Cause", "config.db.connections");
    show(page("against"), "");
    assertThat(card().getText())
        .containsPattern(
            "nifi.putsql.@penalty_duration\\s+in dev: \\S*application-dev.properties:7")
        .doesNotContain("no longer");
  }

  @Test
  void whatComesAndGoesIsDrawnWithItsValues() throws IOException {
    edit(
        "feeds.csv",
        it ->
            it.replace("customers", "returns")
                .replace("searches", "views")
                .replace("orders,,,,", "orders,,,true,"));
    show(page("diff"), "");
    assertThat(box("sales/returns").getText()).contains("added");
    assertThat(box("sales/customers").getText()).contains("removed");

    follow("sales/returns");
    assertThat(read("Copy rows")).contains("added", "INSERT INTO landing.returns");
    open("sales/customers");
    assertThat(card().getText()).contains("would clear the state of");
    assertThat(read("Copy rows")).contains("removed", "INSERT INTO landing.customers");
    open("sales/orders");
    assertThat(read("Refresh statistics"))
        .contains("bypassed", "metadata.small", "ANALYZE landing.orders");
    open("web/clicks");
    assertThat(read("Move views")).contains("added", "shop.views_outbox");
    assertThat(read("Move searches")).contains("removed", "shop.searches_outbox");
    assertThat(texts(".sheet:not([hidden]) g.absent text"))
        .containsExactlyInAnyOrder("success", "retry", "failure");
  }

  @ParameterizedTest
  @ValueSource(strings = {"diff", "against", "explain"})
  void whatIsSharedAndItsUsersLeadToEachOther(String command) throws IOException {
    edit("application.properties", it -> it.replace("connections=8", "connections=4"));
    show(page(command), "");
    open("web/clicks");
    read("Move searches");
    follow("Warehouse");
    assertThat(flowOnShow()).isEqualTo("services");
    assertThat(isInView("Warehouse")).isTrue();
    assertThat(card().getText())
        .contains("Used by sales/orders: Copy rows", "Used by shared/errors: Record the failure")
        .doesNotContain("disabled", "sales/customers: Refresh statistics");
    follow("Move clicks");
    assertThat(flowOnShow()).isEqualTo("web/clicks");
    read("failed");
    follow("in");
    assertThat(flowOnShow()).isEqualTo("shared/errors");
    assertThat(card().getText()).contains("Fed by sales/orders", "Fed by web/clicks");
  }

  @Test
  void pageOfAProjectOpensOnAllItsFlows() throws IOException {
    show(page("explain"), "");
    assertThat(one("h1").getText()).isEqualTo("warehouse");
    assertThat(one("#origins").getText()).isEqualTo("Environment prod");
    assertThat(texts(".sheet:not([hidden]) .box b"))
        .containsExactlyInAnyOrder(
            "services", "shared/errors", "sales/orders", "sales/customers", "web/clicks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"diff", "explain"})
  void savedLinkOpensTheSameFeedAfterRowsAreAddedAboveIt(String command) throws IOException {
    configure("nifi.putsql[copy_rows].@concurrent_tasks=2");
    show(page(command), "");
    open("sales/orders");
    read("Copy rows");
    String address = browser.getCurrentUrl().replaceFirst(".*#", "#");
    addFeeds(30);
    String longer = page(command);
    for (String saved : List.of(address, address.replace("%2F", "."))) {
      show(longer, saved);
      assertThat(List.of(flowOnShow(), selected())).containsExactly("sales/orders", "Copy rows");
      assertThat(one("#astray").isDisplayed()).isFalse();
    }
    show(longer, address.replace("orders", "gone"));
    assertThat(one("#astray").isDisplayed()).isTrue();
    assertThat(one("article:not([hidden]) .type").getText()).isEqualTo("Summary");
  }

  @Test
  void searchFindsAValueInTheLastOfManyFeeds() throws IOException {
    addFeeds(60);
    show(page("explain"), "");
    press("/", "landing.t59", Keys.ENTER);
    assertThat(List.of(flowOnShow(), selected())).containsExactly("more/t59", "Copy rows");
  }

  @Test
  void backReturnsToThePlaceInALongListOfDifferences() throws IOException {
    String tables = IntStream.range(0, 40).mapToObj(i -> "t" + i).collect(Collectors.joining(", "));
    edit("feeds.csv", it -> it.replace("searches", tables));
    show(page("diff"), "");
    assertThat(card().getText()).contains("no bearing on are not drawn");
    follow("Move t30");
    assertThat(selected()).isEqualTo("Move t30");
    browser.navigate().back();
    assertThat(selected()).isEqualTo("All differences");
    assertThat(textAt("document.activeElement")).isEqualTo("Move t30");
    browser.navigate().forward();
    assertThat(selected()).isEqualTo("Move t30");
  }
}
