package io.flowstamp.review.internal.page;

import static io.flowstamp.review.Repo.group;
import static io.flowstamp.review.Repo.link;
import static io.flowstamp.review.Repo.part;
import static io.flowstamp.review.Repo.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import io.flowstamp.resolve.Option;
import io.flowstamp.review.Repo;
import io.flowstamp.review.Repo.Part;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput.ScrollOrigin;
import org.openqa.selenium.logging.LogType;

/** Uses the page in headless Chromium, as a file. */
class BrowserTest {
  @TempDir static Path folder;
  private static ChromeDriver browser;

  @BeforeAll
  static void start() {
    Optional<File> chromium = onPath("chromium").or(() -> onPath("chromium-browser"));
    Optional<File> driver = onPath("chromedriver");
    boolean installed = chromium.isPresent() && driver.isPresent();
    assumeTrue(installed || "true".equals(System.getenv("CI")), "Chromium is not installed");
    assertThat(installed).as("chromium and chromedriver are on the PATH").isTrue();
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--window-size=1400,900",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driver.get()).build(), options);
  }

  private static Optional<File> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> new File(directory, program))
        .filter(File::canExecute)
        .findFirst();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void nothingFailedOrWasBlocked() {
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
  }

  private static void show(StampedFlow... flows) throws IOException {
    show(Flows.page(flows), "");
  }

  private static void show(String page, String address) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, "page", ".html"), page);
    browser.get(file.toUri() + address);
  }

  private static StampedFlow stamp(Part top, FeedTemplate.Builder builder) {
    return Flows.stamp(Map.of("flowContents", top.json()), builder);
  }

  private static FeedTemplate.Builder config(String... keysAndValues) {
    Config.Builder config = Config.builder();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      config.values("layer" + i / 2, Map.of(keysAndValues[i], keysAndValues[i + 1]));
    }
    return FeedTemplate.builder(config.build());
  }

  private static void follow(String link) {
    card().findElement(By.xpath(".//button[.='" + link + "']")).click();
  }

  private static WebElement one(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(WebElement::getText)
        .toList();
  }

  private static WebElement box(String name) {
    return one(".sheet:not([hidden]) .box[title='" + name + "']");
  }

  private static WebElement card() {
    return one("article:not([hidden])");
  }

  private static String selected() {
    return one("article:not([hidden]) h2").getText();
  }

  private static void press(CharSequence... keys) {
    new Actions(browser).sendKeys(keys).perform();
  }

  /** Where it is on the screen, after the canvas's transform. */
  private static Rectangle frame(WebElement element) {
    List<?> sides =
        (List<?>)
            browser.executeScript(
                "const r = arguments[0].getBoundingClientRect(); return [r.x, r.y, r.height, r.width]",
                element);
    int[] n = sides.stream().mapToInt(side -> ((Number) side).intValue()).toArray();
    return new Rectangle(n[0], n[1], n[2], n[3]);
  }

  private static boolean isInView(String name) {
    Rectangle box = frame(box(name));
    Rectangle canvas = frame(one("#canvas"));
    return box.x >= canvas.x
        && box.y >= canvas.y
        && box.x + box.width <= canvas.x + canvas.width
        && box.y + box.height <= canvas.y + canvas.height;
  }

  @Test
  void clickShowsBeforeAfterAndTheValuesOfWhatWasReadAndWhatLost() throws IOException {
    show(Flows.example());
    assertThat(frame(box("Quarantine")).x).isGreaterThan(frame(box("Archive")).x);
    assertThat(frame(box("Tag")).y).isLessThan(frame(box("Archive")).y);
    assertThat(box("Archive").getText()).containsPattern("Δ \\d changes");
    box("Archive").click();
    assertThat(card().getText())
        .containsSubsequence("Before", "${config.root}/archive", "After", "/data/archive/sales")
        .containsPattern("config.root = /data \\S+application-prod.properties:\\d+, over \\S+:\\d+")
        .containsPattern(
            "nifi.putfile.conflict_resolution_strategy = \\w+ \\S+:\\d+\\s+Lost\\s+[\\w .]+ = \\w");
  }

  @Test
  void serviceAndItsUsersLeadToEachOther() throws IOException {
    show(Flows.example());
    box("Record arrival").click();
    card().findElement(By.tagName("summary")).click();
    follow("Audit DB");
    assertThat(card().getText()).contains("DBCPConnectionPool", "db.example.com", "Used by");
    follow("Record arrival");
    assertThat(texts("article:not([hidden]) .found button")).containsExactly("Audit DB");
  }

  @Test
  void groupsOpenAndFaultsAreMarkedInWords() throws IOException {
    show(Flows.nested("x"), Flows.example());
    assertThat(box("Inner x").getText()).contains("✕ 1 error");
    new Actions(browser).doubleClick(box("Inner x")).perform();
    box("Broken").click();
    assertThat(card().getText()).contains("missing-key", "did you mean config.text");
    assertThat(card().findElement(By.tagName("mark")).getText()).contains("config.txet");
    one(".trail:not([hidden]) button").click();
    assertThat(box("x").isDisplayed()).isTrue();
    for (String name : List.of("Inner x", "Site", "Archive")) {
      browser.findElement(By.xpath("//*[@id='index']//b[.='" + name + "']")).click();
      assertThat(selected()).isEqualTo(name);
    }
    assertThat(isInView("Archive")).isTrue();
  }

  @Test
  void keyboardAloneReachesEverythingFromTheStart() throws IOException {
    show(Flows.nested("x"));
    press(Keys.ARROW_DOWN, Keys.ARROW_RIGHT);
    assertThat(selected()).isEqualTo("Inner x");
    press(Keys.ENTER, Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER);
    assertThat(selected()).isEqualTo("Broken");
    assertThat(browser.switchTo().activeElement()).isEqualTo(one("#details"));
    press(Keys.ESCAPE, Keys.ESCAPE, Keys.ARROW_LEFT);
    assertThat(box("x").getDomAttribute("aria-selected")).isEqualTo("true");
    press("n", "n");
    assertThat(selected()).isEqualTo("Broken");
    press("/", Keys.ENTER, Keys.ARROW_DOWN, Keys.ARROW_DOWN);
    assertThat(selected()).isEqualTo("Site");
  }

  @Test
  void largeFlowIsFittedSearchedZoomedAndPanned() throws IOException {
    show(Flows.grid(300));
    assertThat(List.of("Step 0", "Step 299")).allMatch(BrowserTest::isInView);
    press("/", "/A/287");
    assertThat(texts("#index > :not([hidden]) b")).containsExactly("Step 287");
    assertThat(browser.findElements(By.cssSelector(".box.dim"))).hasSize(299);
    press(Keys.ENTER);
    assertThat(texts("article:not([hidden]) .found h3")).containsExactly("Path");
    assertThat(isInView("Step 287")).isTrue();
    assertThat(box("Step 287").getText()).contains("Step 287", "PutFile");
    Rectangle before = frame(box("Step 287"));
    new Actions(browser).dragAndDropBy(box("Step 272"), 40, 0).perform();
    assertThat(frame(box("Step 287")).x).isEqualTo(before.x + 40);
    assertThat(selected()).isEqualTo("Step 287");
    new Actions(browser)
        .scrollFromOrigin(ScrollOrigin.fromElement(one("#canvas")), 0, -120)
        .perform();
    press("+");
    assertThat(frame(box("Step 287")).width).isGreaterThan(before.width * 3 / 2);
    press("0", "/", Keys.ESCAPE);
    assertThat(isInView("Step 0")).isTrue();
    one("#only").sendKeys("Faulty");
    assertThat(texts("#index > :not([hidden]) b")).containsExactly("Grid", "Step 150");
  }

  @Test
  void markupInAFlowStaysText() throws IOException {
    show(Flows.nested(Flows.MARKUP));
    assertThat(browser.findElements(By.id("injected"))).isEmpty();
    assertThat(browser.getTitle()).startsWith(Flows.MARKUP);
    assertThat(one(".box.label").getText()).isEqualTo(Flows.MARKUP);
    one(".sheet:not([hidden]) .processor").click();
    assertThat(texts("article:not([hidden]) :is(h2, .changed h3, .after)"))
        .containsExactly(Flows.MARKUP, Flows.MARKUP, Flows.MARKUP);
  }

  @Test
  void backReturnsToTheLastComponentOrGroup() throws IOException {
    show(Flows.nested("x"));
    box("x").click();
    new Actions(browser).doubleClick(box("Inner x")).perform();
    box("Broken").click();
    browser.navigate().back();
    assertThat(selected()).isEqualTo("Inner x");
    assertThat(box("Broken").isDisplayed()).isTrue();
    browser.navigate().back();
    assertThat(box("Inner x").getDomAttribute("aria-selected")).isEqualTo("true");
    browser.navigate().back();
    assertThat(one("article:not([hidden]) .type").getText()).isEqualTo("PutFile");
    browser.navigate().forward();
    assertThat(selected()).isEqualTo("Inner x");
  }

  @Test
  void savedLinkOpensTheSameComponentAfterOneIsAdded() throws IOException {
    Part kept = put("Kept", "/k").with("identifier", "a b/ü");
    show(stamp(group("T", kept), config()));
    box("Kept").click();
    String address = browser.getCurrentUrl().replaceFirst(".*#", "#");
    show(Flows.page(stamp(group("T", put("New", "/n"), kept), config())), address);
    assertThat(selected()).isEqualTo("Kept");
  }

  @Test
  void searchPutsExactNamesFirstTellsNamesakesApartAndFindsKeysIdsAndPorts() throws IOException {
    Part keyed =
        put("Store all", "/a")
            .with("properties", Map.of("inner-key", "v"))
            .with(
                "propertyDescriptors",
                Map.of("inner-key", Map.of("name", "inner-key", "displayName", "Shown")));
    Part port = part("outputPorts", "Exit");
    show(
        stamp(
            group(
                "T",
                put("Other", "/store"),
                keyed,
                port,
                group("East", put("Store", "/e")),
                group("West", put("Store", "/w"))),
            config()));
    assertThat(texts("#index .namesake .path")).containsExactly("in T / East", "in T / West");
    press("/", "store");
    assertThat(texts("#index > :not([hidden]) b"))
        .containsExactly("Store", "Store", "Store all", "Other");
    for (var search :
        Map.of("inner-key", "Store all", keyed.id(), "Store all", "exit", "Exit").entrySet()) {
      press(Keys.ESCAPE, "/", search.getKey(), Keys.ENTER);
      assertThat(texts("#index > :not([hidden]) b")).containsExactly(search.getValue());
      assertThat(selected()).isEqualTo(search.getValue());
    }
  }

  @Test
  void searchScrollsToItsHitAlsoWithinALongValue() throws IOException {
    Map<String, String> many = new LinkedHashMap<>();
    IntStream.range(0, 150).forEach(i -> many.put("Key " + i, "value"));
    many.put("Script", "line\n".repeat(100) + "needle");
    show(stamp(group("T", put("Long", "").with("properties", many)), config()));
    press("/", "needle", Keys.ENTER);
    assertThat(
            browser.executeScript(
                "const r = [...CSS.highlights.get('found')][0].getBoundingClientRect();"
                    + " return document.elementFromPoint(r.x + 2, r.y + 2).textContent"))
        .asString()
        .startsWith("line")
        .endsWith("needle");
  }

  @Test
  void valueThatFailedOrStaysUnresolvedSaysSo() throws IOException {
    Part top = group("T", put("Open", "${config.absent}"));
    show(stamp(top, config()));
    press("n");
    assertThat(card().getText())
        .containsSubsequence("After", "not resolved")
        .doesNotContain("Stays");
    show(stamp(top, config().with(Option.LENIENT)));
    assertThat(box("Open").getText()).contains("? 1 unresolved name");
    press("n");
    assertThat(card().getText()).contains("Unresolved").doesNotContain("Stays");
  }

  @Test
  void keptKeyShowsItsValueAndWhatThatReads() throws IOException {
    FeedTemplate.Builder keeping =
        config("config.dir", "${config.root}/in", "config.root", "/srv").deferral(Deferral.KEEP);
    show(stamp(group("T", put("Late", "$${config.dir}")), keeping));
    press("n");
    assertThat(card().getText()).contains("config.dir = /srv/in", "config.root = /srv");
  }

  @Test
  void parameterLeadsToTheFeedsOwnContextWhichTheOverriddenOneTellsOf() throws IOException {
    Part top =
        group("T", put("Late", "$${config.dir}"), put("Plain", "#{p}"))
            .with("parameterContextName", "Site");
    Repo repo =
        Repo.in(folder.resolve("contexts"))
            .file("application.properties", "config.dir=/own")
            .flow(
                "flows/t.json",
                top,
                Map.of("Site", Map.of("config.dir", "/site", "p", "${metadata.feedName}")));
    show(repo.environment().inventory().feed("a").stamp());
    box("Plain").click();
    follow("a - Site");
    assertThat(card().getText())
        .contains("in place of Site", "Overridden by a", "p is used by Plain");
    assertThat(texts("article:not([hidden]) .found h3")).containsExactly("p");
    box("Late").click();
    follow("a");
    assertThat(card().getText()).contains("the feed's own", "/own", "Overrides a - Site");
  }

  @Test
  void portLeadsToItsSharedFlowAndTheHeaderSaysWhatMadeThePage() throws IOException {
    Inventory all = Project.load(Path.of("../examples/warehouse")).environment("dev").inventory();
    Member orders = all.feed("orders");
    StampedFlow feed = orders.stamp();
    List<StampedFlow> flows = List.of(feed, all.sharedFlows().get(0).stamp());
    show(
        ExplanationPage.render(flows, Map.of(feed, orders.links()), Map.of("Environment", "dev")),
        "");
    assertThat(one("#origins").getText()).isEqualTo("Environment dev");
    box("failed").click();
    follow("in");
    assertThat(box("in").getDomAttribute("aria-selected")).isEqualTo("true");
    assertThat(card().getText()).contains("Fed by sales.orders");
  }

  @Test
  void componentsAtOnePositionStandApart() throws IOException {
    show(
        stamp(
            group(
                "T", put("A", "/"), put("B", "/"), group("C"), group("D"), part("inputPorts", "E")),
            config()));
    for (String name : List.of("A", "B", "C", "D", "E")) {
      box(name).click();
      assertThat(selected()).isEqualTo(name);
    }
  }

  @Test
  void rulesOnConnectionsGroupsAndPresenceAreShown() throws IOException {
    Part a = put("A", "/");
    Part b = put("B", "/");
    Part debug = put("Debug", "/");
    Part top = group("T", a, b, debug, link(a, b), link(b, debug), group("For ${config.site}"));
    show(
        stamp(
            top,
            config(
                "config.site",
                "Oslo",
                "nifi.putfile[debug].@present",
                "false",
                "nifi.connection[A->B].@back_pressure_count",
                "7")));
    assertThat(box("Debug").getText()).contains("left out");
    assertThat(box("For Oslo").getText()).contains("1 change");
    assertThat(browser.findElements(By.cssSelector("g.absent"))).hasSize(1);
    one("g.changed text").click();
    assertThat(card().getText()).containsSubsequence("A → B", "@back_pressure_count", "10000", "7");
  }

  @Test
  void pageOfDifferencesListsThemAndLeadsToEach() throws IOException {
    Repo base =
        Repo.in(folder.resolve("base"))
            .flow(
                "flows/t.json",
                group("T", put("A", "/one"), put("Old", "/").with("type", "x.Y")),
                Map.of());
    Repo head =
        Repo.in(folder.resolve("head"))
            .flow("flows/t.json", group("T", put("A", Flows.MARKUP), put("B", "/")), Map.of());
    show(head.against(base).html(), "");
    assertThat(one("#origins").getText())
        .contains("Environment prod", "application.properties", "t.json");
    assertThat(texts("article:not([hidden]) h3"))
        .containsExactly(
            "3 feeds: Y \"Old\" removed", "3 feeds: A, Directory", "3 feeds: PutFile \"B\" added");
    follow("A");
    assertThat(texts("article:not([hidden]) .value")).containsExactly("/one", Flows.MARKUP);
    assertThat(box("A").getText()).contains("1 change");
    assertThat(browser.findElements(By.id("injected"))).isEmpty();
  }

  @Test
  void policyAdmitsNoOtherScript() throws IOException {
    show(Flows.example());
    browser.executeScript(
        "document.body.append(Object.assign(document.createElement('script'),"
            + " {textContent: 'document.title = \"ran\"'}))");
    assertThat(browser.getTitle()).isNotEqualTo("ran");
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
        .singleElement()
        .asString()
        .contains("Content Security Policy");
  }
}
