package io.flowstamp.feeds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinTest {
  private static final Feed FEED =
      Canvas.feed(
          "'columns': ['id', 'a,b'], 'cell': 'id, name', 'none': [], 'risky': ['${x}', 'y'],"
              + " 'typed': [{'name': 'id', 'type': 'int'}, {'name': 'at', 'type': 'date', 'password': 'hush'}]");
  private static final Resolver RESOLVER =
      Canvas.builder("config.hosts", "a, b", "config.glue", "+").resolver();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ${metadata.columns:join(' || ')} => id || a,b
          ${metadata.cell:join(';'):toUpper()} => ID;NAME
          ${metadata.cell[*]:prepend('t.'):join(', ')} => t.id, t.name
          ${metadata.cell[*]:append(':join()'):join(${config.glue})} => id:join()+name:join()
          ${metadata.typed[*].name:append(' ${metadata.typed[*].type}'):join(', ')} => id int, at date
          ${metadata.cell[*]:append(${suffix}):join('\\t')} => id_1\tname_1
          ${metadata.none:join(','):replaceEmpty('*')} => *
          ${metadata.risky:join('$')} => ${x}$y
          ${metadata.cell[1]} => name
          ${config.hosts:join(':80,')} => a:80,b
          """)
  void givesNifiTheJoinedItems(String text, String expected) {
    // Once as it is, and then from the stencil that a recurring text gets.
    for (int i = 0; i < 3; i++) {
      assertThat(
              NifiExpressions.run(
                  RESOLVER.resolve(text, FEED), true, Map.of("suffix", "_1"), Map.of()))
          .isEqualTo(expected);
    }
  }

  @Test
  void onlyTheItemsThatAreSecretsMakeOne() {
    assertThat(RESOLVER.explain("${metadata.typed[*].name:join(',')}", FEED).isSecret()).isFalse();
    assertThat(
            RESOLVER
                .explain("${metadata.typed[*].password:replaceEmpty('-'):join(',')}", FEED)
                .isSecret())
        .isTrue();
    Resolver listing = Canvas.builder("flowstamp.secrets", "metadata.typed[*].type").resolver();
    assertThat(listing.explain("${metadata.typed[*].type:join(',')}", FEED).isSecret()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[a, b]", "[\"a\",\"b\"]", " ['a'] ", "[]", "a\nb", "a, b\r\nc"})
  void aTextThatIsAnotherKindOfListIsRefusedButCanBeReadWhole(String text) {
    Feed feed = Feed.of(Map.of("feedName", "f", "list", text));
    Resolver resolver = Canvas.builder("config.list", text).resolver();

    for (String name : List.of("metadata.list", "config.list")) {
      assertThatThrownBy(() -> resolver.resolve("${" + name + ":join('|')}", feed))
          .hasMessageContainingAll(name, "its items");
      assertThat(resolver.resolve("${" + name + "}", feed)).isEqualTo(text);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      value = {"[a] => [a]", "[a], [dbo].[b] => [a]|[dbo].[b]", "'a,\r\nb,' => a|b"})
  void quotedNamesAndOneItemALineAreLists(String text, String joined) {
    Feed feed = Feed.of(Map.of("feedName", "f", "list", text));

    assertThat(RESOLVER.resolve("${metadata.list:join('|')}", feed)).isEqualTo(joined);
  }

  @Test
  void refusesWhatWouldGiveCommas() {
    assertThatThrownBy(() -> RESOLVER.resolve("${metadata.cell:toUpper():join('|')}", FEED))
        .hasMessageContaining("write metadata.cell[*]");
    assertThatThrownBy(() -> RESOLVER.resolve("${metadata.cell[*]}", FEED))
        .hasMessageContaining("or join the items");
    assertThatThrownBy(() -> RESOLVER.resolve("${metadata.cel:join('|')}", FEED))
        .hasMessageContaining("no field metadata.cel");
  }
}
