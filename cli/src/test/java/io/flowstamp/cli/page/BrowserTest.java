package io.flowstamp.cli.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowstamp.feeds.StampedFlow;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    Path file = Files.createTempFile(folder, "page", ".html");
    browser.get(Files.writeString(file, ExplanationPage.render(List.of(flows))).toUri().toString());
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
  void clickShowsBeforeAfterSourceAndWhatLost() throws IOException {
    show(Flows.example());
    assertThat(frame(box("Quarantine")).x).isGreaterThan(frame(box("Archive")).x);
    assertThat(frame(box("Tag")).y).isLessThan(frame(box("Archive")).y);
    assertThat(box("Archive").getText()).containsPattern("Δ \\d changes");
    box("Archive").click();
    assertThat(card().getText())
        .containsSubsequence("Before", "${config.root}/archive", "After", "/data/archive/sales")
        .containsPattern("config.root \\S+application-prod.properties:\\d+\\s+over \\S+:\\d+")
        .containsPattern("nifi.putfile.conflict_resolution_strategy \\S+:\\d+\\s+Lost\\s+\\w");
  }

  @Test
  void serviceIsReachedFromThePropertyThatUsesIt() throws IOException {
    show(Flows.example());
    box("Record arrival").click();
    card().findElement(By.tagName("summary")).click();
    card().findElement(By.xpath(".//button[.='Audit DB']")).click();
    assertThat(card().getText()).contains("DBCPConnectionPool", "db.example.com");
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
    for (String name : List.of("Variables", "Site", "Archive")) {
      browser.findElement(By.xpath("//*[@id='index']//b[.='" + name + "']")).click();
      assertThat(selected()).isEqualTo(name);
    }
    assertThat(isInView("Archive")).isTrue();
  }

  @Test
  void keyboardAloneReachesEverything() throws IOException {
    show(Flows.nested("x"));
    press(Keys.ESCAPE, Keys.ARROW_DOWN, Keys.ARROW_RIGHT);
    assertThat(selected()).isEqualTo("Inner x");
    press(Keys.ENTER, Keys.ARROW_DOWN, Keys.ENTER);
    assertThat(selected()).isEqualTo("Broken");
    assertThat(browser.switchTo().activeElement()).isEqualTo(one("#details"));
    press(Keys.ESCAPE, Keys.ESCAPE, Keys.ARROW_LEFT);
    assertThat(box("x").getDomAttribute("aria-selected")).isEqualTo("true");
    press("n");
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
