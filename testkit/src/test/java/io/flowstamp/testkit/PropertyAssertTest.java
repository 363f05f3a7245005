package io.flowstamp.testkit;

import static io.flowstamp.testkit.Greeter.SECRET;
import static io.flowstamp.testkit.Greeter.SHORT_SECRET;
import static io.flowstamp.testkit.Greeter.fails;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.resolve.Source.Rank;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PropertyAssertTest {
  private static final FlowUnderTest ORDERS = Greeter.kit().stamp("sales.orders", "prod");

  @TempDir Path folder;

  private PropertyAssert edited(String right, String wrong, String key) throws IOException {
    return assertThat(Greeter.edited(folder, right, wrong).stamp("sales.orders", "prod"))
        .property("Greet", key);
  }

  @Test
  void passesOnValuesSettingsParametersAndVariables() {
    assertThat(ORDERS).property("Greet", "greeting").hasValue("Good day ${filename} of orders");
    assertThat(ORDERS).property("Greet", "Spare").isUnset();
    assertThat(ORDERS).property("Greet", "@run_schedule").hasValue("1 min");
    assertThat(ORDERS).property("site", "root").hasValue("/data").comesFrom(Rank.TEMPLATE);
    assertThat(ORDERS).property("variables", "region").hasValue("north").comesFrom("flow.json");
    assertThat(ORDERS).property("Signer", "Password").hasValue(SECRET);
  }

  @Test
  void wrongValueIsShownWithItsReasons() throws IOException {
    PropertyAssert greeting = edited("of ${metadata", "for ${metadata", "Greeting");
    fails(
        () -> greeting.hasValue("Good day ${filename} of orders"),
        "sales.orders [prod]: expected Greeter / MockRunnersTest$Greet \"Greet\" / Greeting to be",
        "but it is \"Good day ${filename} for orders\"",
        "read config.greeting",
        "application-prod.properties:1");
  }

  @Test
  void valueThatShouldBeUnset() throws IOException {
    PropertyAssert spare = edited("\"Spare\": null", "\"Spare\": \"100%s\"", "Spare");
    fails(spare::isUnset, "to be unset, but it is \"100%s\"");
  }

  @Test
  void secretsAreComparedAndNeverShown() {
    PropertyAssert password = assertThat(ORDERS).property("Signer", "Password");
    fails(() -> password.hasValue(SHORT_SECRET), "to be ********, but it is ********");
    fails(password::isUnset, "but it is ********");
    PropertyAssert pin = assertThat(ORDERS).property("Notary", "Password");
    pin.evaluatesTo(SHORT_SECRET);
    fails(() -> pin.evaluatesTo("other"), "NiFi makes ********");
    fails(() -> assertThat(ORDERS).property("Greet", "Retries").hasValue(SECRET), "********");
  }

  @Test
  void whatASensitiveParameterEvaluatesToIsNotShown() throws IOException {
    String secret = '"' + SHORT_SECRET + "\", \"sensitive\": true";
    PropertyAssert folder = edited("\"/data\", \"sensitive\": false", secret, "Folder");
    fails(() -> folder.evaluatesTo("/data"), "NiFi makes ******** of \"#{root}");
  }

  @Test
  void sourceIsARankARuleAKeyOrAFile() {
    assertThat(ORDERS)
        .property("Greet", "Retries")
        .comesFrom(Rank.ALL_PROCESSORS_RULE)
        .comesFrom("nifi.all_processors.retries")
        .comesFrom("application-prod.properties");
    assertThat(ORDERS).property("Greet", "Greeting").comesFrom("metadata.feedName");
  }

  @Test
  void sourceThatLostDoesNotCount() throws IOException {
    PropertyAssert retries =
        edited("\"Retries\": \"1\"", "\"Retries\": \"${config.orders.dir}\"", "Retries");
    fails(
        () -> retries.comesFrom(Rank.ALL_PROCESSORS_RULE),
        "come from all-processors-rule, but it comes from config-reference",
        "over rule nifi.all_processors.retries");
    fails(() -> retries.comesFrom("application-prod.properties"), "but it does not");
    fails(() -> retries.comesFrom("ication.properties"), "but it does not");
  }

  @Test
  void evaluatesWithAttributesParametersVariablesAndDeferredKeys() {
    assertThat(ORDERS)
        .property("Greet", "Greeting")
        .evaluatesTo("Good day a.csv of orders", Map.of("filename", "a.csv"));
    assertThat(ORDERS)
        .property("Greet", "Folder")
        .evaluatesTo("/data/north/in")
        .evaluatesTo("/data/south/in", Map.of("region", "south"));
    assertThat(ORDERS).property("Greet", "Shout").evaluatesTo("GOOD DAY'!");
    TemplateKit registry = Greeter.kit().compiling(b -> b.deferral(Deferral.VARIABLES));
    assertThat(registry.stamp("sales.users"))
        .property("Greet", "Folder")
        .hasValue("#{root}/${region}/${config.users.dir}")
        .evaluatesTo("/data/north/people");
  }

  @Test
  void wrongOrInvalidExpression() throws IOException {
    PropertyAssert misspelt = edited("${filename}", "${fileName}", "Greeting");
    fails(
        () -> misspelt.evaluatesTo("Good day a of orders", Map.of("filename", "a")),
        "NiFi makes \"Good day  of orders\" of \"Good day ${fileName} of orders\"");
    PropertyAssert undeclared = edited("#{root}", "#{rot}", "Folder");
    fails(() -> undeclared.evaluatesTo("/data"), "NiFi fails on", "parameter rot has no value");
  }

  @Test
  void namesThatFitNothingOrTooMuch() {
    fails(() -> assertThat(ORDERS).property("Gret", "Folder"), "did you mean Greet?");
    fails(() -> assertThat(ORDERS).property("Greet", "Foldr"), "did you mean Folder?");
    fails(() -> assertThat(ORDERS).property("Inner / Log", "Text"), "More than one", "LogMessage");
    assertThat(ORDERS).property("Inner / LogAttribute \"Log\"", "Text").hasValue("b");
    assertThat(ORDERS).property("a", "Text").hasValue("a");
  }
}
