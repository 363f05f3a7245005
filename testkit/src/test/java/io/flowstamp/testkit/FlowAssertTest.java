package io.flowstamp.testkit;

import static io.flowstamp.testkit.Greeter.SECRET;
import static io.flowstamp.testkit.Greeter.SHORT_SECRET;
import static io.flowstamp.testkit.Greeter.fails;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlowAssertTest {
  @TempDir Path folder;

  private FlowAssert edited(String right, String wrong) throws IOException {
    return assertThat(Greeter.edited(folder, right, wrong).stamp("sales.orders"));
  }

  @Test
  void passesOnARightTemplate() {
    assertThat(Greeter.kit().stamp("sales.orders"))
        .hasNoProblems()
        .hasNoUnresolvedPlaceholders()
        .leaksNoSecrets();
  }

  @Test
  void missingKeyFailsEveryAssertionButTheOneThatExpectsIt() throws IOException {
    FlowAssert flow = edited("${config.greeting} ", "${config.greting} ");
    fails(flow::hasNoProblems, "missing-key", "did you mean config.greeting");
    fails(flow::hasNoUnresolvedPlaceholders, "does not resolve", "config.greting");
    fails(() -> flow.property("Greet", "Retries"), "does not resolve");
    flow.hasProblem(Kind.MISSING_KEY, "Greeting");
    fails(() -> flow.hasProblem(Kind.CYCLE, ""), "expected a problem cycle", "missing-key");
    fails(() -> flow.hasProblem(Kind.MISSING_KEY, "Folder"), "with \"Folder\"");
  }

  @Test
  void placeholderLeftByALenientRun() throws IOException {
    TemplateKit kit =
        Greeter.edited(folder, "${config.greeting} ", "${config.greting} ")
            .compiling(b -> b.with(Option.LENIENT));
    fails(
        assertThat(kit.stamp("sales.orders"))::hasNoUnresolvedPlaceholders,
        "left-unresolved",
        "config.greting");
  }

  @Test
  void namesThatNifiWouldReadAsEmpty() throws IOException {
    fails(
        edited("of ${metadata", "of ${metdata")::hasNoUnresolvedPlaceholders,
        "\"Greet\" / Greeting",
        "NiFi would read ${metdata.feedName} as empty",
        "did you mean metadata.feedName?");
    fails(
        edited("#{root}", "#{rot}")::hasNoUnresolvedPlaceholders,
        "Folder",
        "no parameter is named rot; did you mean root?");
    TemplateKit kept = Greeter.kit().compiling(b -> b.deferral(Deferral.KEEP));
    fails(
        assertThat(kept.stamp("sales.orders"))::hasNoUnresolvedPlaceholders,
        "${config.orders.dir} as empty");
  }

  @Test
  void textThatOnlyLooksLikeAPlaceholderIsNone() throws IOException {
    edited("\"Text\": \"a\"", "\"Text\": \"$$${config.x} ${mime.type}\"")
        .hasNoUnresolvedPlaceholders();
  }

  @Test
  void secretThatAPlaceholderCarriesIntoAPlainProperty() throws IOException {
    fails(
        edited("${config.greeting} ", "${config.db.password} ")::leaksNoSecrets,
        "secret-leak",
        "DB_PASSWORD is a secret");
  }

  @Test
  void secretTypedIntoTheTemplate() throws IOException {
    fails(
        edited("${config.db.password}", SHORT_SECRET)::leaksNoSecrets,
        "\"Signer\" / Password is sensitive, and its value is in the file");
    FlowAssert pasted = edited("\"Text\": \"a\"", "\"Text\": \"jdbc:x?pw=" + SECRET + "\"");
    fails(pasted::leaksNoSecrets, "\"Log\" / Text holds the secret of config.db.password");
    fails(() -> pasted.property("a", "Text").isUnset(), "jdbc:x?pw=********");
    fails(
        edited("Greets", "Log in with " + SECRET)::leaksNoSecrets,
        "a comment, label or name holds the secret of config.db.password");
  }

  @Test
  void whiteSpaceIsNoSecret() throws IOException {
    edited("${config.db.password}", " ".repeat(8)).leaksNoSecrets();
  }

  @Test
  void secretPastedIntoAFeed() throws IOException {
    Feed feed = Feed.of(Map.of("feedName", "orders", "description", "uses " + SECRET));
    TemplateKit kit = Greeter.edited(folder, "of ${metadata.feedName}", "${metadata.description}");
    fails(assertThat(kit.stamp(feed))::leaksNoSecrets, "Greeting holds the secret of");
  }
}
