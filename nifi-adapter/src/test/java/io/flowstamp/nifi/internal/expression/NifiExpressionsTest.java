package io.flowstamp.nifi.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.config.Config;
import io.flowstamp.resolve.Resolver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NifiExpressionsTest {
  private static final Resolver RESOLVER =
      Resolver.of(
              Config.of(
                  Map.of("config.a", "2020", "config.word", "count", "config.password", "s3cr3t")))
          .with(NifiExpressions.LANGUAGE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "${config.a:plus(1)}|2021", "${config.a:toDate('yyyy','UTC'):format('yy','UTC')}|20",
            "${config.a:append(${literal('x'):toUpper()})}|2020X",
        "${config.no:notNull()}|false", "${config.no:replaceNull('x')}|x",
            "${config.a:append('say \\'hi\\'')}|2020say 'hi'",
        "${${config.word}}|${'count'}"
      })
  void evaluatesWhatIsKnown(String text, String expected) {
    assertThat(RESOLVER.resolve(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ":append(${now()})",
        ":append(${UUID()})",
        ":append(${hostname(true)})",
        ":append('${now()}')",
        ":append(${math('random')})",
        ":toDate('yyyy')",
        ":toDate('yyyy','UTC')",
        ":format('yyyy')",
        ":repeat(1,5)",
        ":append(#{p})",
        ":append(${PATH})",
        ":append(${getStateValue('a')})",
        ":evaluateELString()",
        ":replaceByPattern('a:b')"
      })
  void leavesForTheServerWhatOnlyItKnows(String functions) {
    assertThat(RESOLVER.resolve("${config.a" + functions + "}"))
        .isEqualTo("${literal('2020')" + functions + "}");
  }

  @Test
  void reportsAFunctionThatFailsWithoutASecretsText() {
    assertThatThrownBy(() -> RESOLVER.resolve("${config.a:toUper()}"))
        .hasMessageContainingAll("invalid-expression", "toUper");
    assertThatThrownBy(() -> RESOLVER.resolve("${config.password:toDate('yyyy','UTC'):toNumber()}"))
        .hasMessageContaining("invalid-expression")
        .hasMessageNotContaining("s3cr3t");
  }

  @Test
  void tellsWhyAnExpressionDoesNotParse() {
    assertThat(NifiExpressions.whyInvalid("a ${x:toUpper(} b")).isPresent();
    assertThat(NifiExpressions.whyInvalid("a ${x:toUpper()} ${x:replaceByPattern('a:b')} ${"))
        .isEmpty();
  }
}
