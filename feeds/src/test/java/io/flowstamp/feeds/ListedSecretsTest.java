package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.metadata.Feed;
import io.flowstamp.resolve.Resolver;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A field that {@code flowstamp.secrets} lists is a secret however it is read. */
class ListedSecretsTest {
  private static final Feed FEED =
      FeedList.entriesOf(
              Path.of("feeds.csv"),
              """
              feedName,PIN,pinned,cards[0].name,cards[0].code,db.login.user,token[0].value
              f,1,2,3,4,5,6
              """
                  .getBytes(UTF_8))
          .get(0)
          .feed();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          metadata.cards[*].code | ${metadata.cards[0].code}           | true
          metadata.cards[*].code | ${metadata.cards[0]}                | true
          metadata.cards[*].code | ${metadata.cards}                   | true
          metadata.cards[*].code | ${metadata.cards:join(',')}         | true
          metadata.cards[*].code | ${metadata.cards[0].name}           | false
          metadata.cards[*].code | ${metadata.cards[*].name:join(',')} | false
          metadata.cards[0].code | ${metadata.cards}                   | true
          metadata.cards         | ${metadata.cards[0].code}           | true
          metadata.db            | ${metadata.db.login.user}           | true
          metadata.PIN           | ${metadata.pin}                     | true
          metadata.pin           | ${metadata.PIN}                     | true
          metadata.pin           | ${metadata.pinned}                  | false
          other                  | ${metadata.token[*].value:join(',')} | true
          """)
  void underAnySpelling(String listed, String text, boolean secret) {
    Resolver resolver = Canvas.builder("flowstamp.secrets", listed).resolver();
    assertThat(resolver.explain(text, FEED).isSecret()).isEqualTo(secret);

    // Once as it is, and then from the stencil that a recurring text gets.
    FeedTemplate template =
        new Canvas("T")
            .processor("Put", "PutFile", "Dir", text)
            .compile("flowstamp.secrets", listed);
    for (int i = 0; i < 3; i++) {
      assertThat(template.stamp(FEED).failed()).isEqualTo(secret);
    }
  }
}
