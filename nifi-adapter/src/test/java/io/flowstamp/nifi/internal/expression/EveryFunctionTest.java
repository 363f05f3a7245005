package io.flowstamp.nifi.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.antlr.runtime.ANTLRStringStream;
import org.antlr.runtime.Token;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionLexer;
import org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The build runs this beside NiFi 1's API, and again beside NiFi 2's. */
class EveryFunctionTest {
  private static final Map<String, String> ATTRIBUTES =
      Map.of("a", "a,b.csv", "n", "12", "j", "{\"k\":[1]}", "e", "${n}");
  private static final String NO_FUNCTIONS =
      """
      <invalid> <EOR> <DOWN> <UP> ATTRIBUTE_NAME ATTRIBUTE_REFERENCE ATTR_NAME COLON COMMA COMMENT \
      DECIMAL DOLLAR DOT ESC EXP EXPRESSION FALSE FUNCTION_CALL LBRACE LPAREN \
      MULTI_ATTRIBUTE_REFERENCE NULL OP PARAMETER_REFERENCE PARAMETER_REFERENCE_START QUERY \
      QUOTED_ATTR_NAME RBRACE RPAREN SEMICOLON STRING_LITERAL TRUE WHITESPACE WHOLE_NUMBER""";

  static List<String[]> examples() throws IOException {
    return Resources.readLines(EveryFunctionTest.class.getResource("functions.tsv"), UTF_8).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void givesItsValue(String expression, String value) {
    assertThat(NifiExpressions.whyInvalid(expression)).isEmpty();
    assertThat(NifiExpressions.run(expression, true, ATTRIBUTES, Map.of())).isEqualTo(value);
    assertThat(NifiExpressions.OF_NIFI_1.evaluate(expression, true, ATTRIBUTES, Map.of()))
        .isEqualTo(value);
  }

  @Test
  void theHostsApiTellsHowDatesAreRead() {
    assertThat(
            NifiExpressions.ofHost()
                .evaluate("${n:format('u', 'UTC')}", true, ATTRIBUTES, Map.of()))
        .isEqualTo(Integer.getInteger("nifi.api.major", 1) == 2 ? "1970" : "4");
  }

  @Test
  void nifi2sDatesKeepNumbersAndMissingSubjects() {
    String dates =
        "${n:toNumber():toDate('yyyy','UTC'):toNumber()}|${none:toDate('yyyy'):format('yy')}|${n:toDate('yy'):format('yyyy e')}|${now():format('G')}";
    assertThat(NifiExpressions.run(dates, true, ATTRIBUTES, Map.of())).isEqualTo("12||2012 1|AD");
    assertThat(
            NifiExpressions.run(
                "${literal('2024/01/15 10:30:00'):format('HH:mm')}", true, Map.of(), Map.of()))
        .isEqualTo("10:30");
  }

  @Test
  void aTextInTheMachinesZoneIsLeftForTheServer() {
    assertThat(NifiExpressions.LANGUAGE.apply("2024/01/15 10:30:00", ":format('HH','UTC')"))
        .isNull();
    assertThat(NifiExpressions.OF_NIFI_1.apply("2024/01/15 10:30:00", ":format('HH','UTC')"))
        .isNull();
    assertThat(NifiExpressions.LANGUAGE.apply("7200", ":append('000'):format('HH','UTC')"))
        .isEqualTo("02");
  }

  @Test
  void theExamplesHoldEveryFunctionOfTheLexer() throws IOException {
    Set<String> missing = new TreeSet<>(Arrays.asList(AttributeExpressionParser.tokenNames));
    Arrays.asList(NO_FUNCTIONS.split(" ", -1)).forEach(missing::remove);
    for (String[] example : examples()) {
      for (String expression : Query.extractExpressions(example[0])) {
        var lexer = new AttributeExpressionLexer(new ANTLRStringStream(expression));
        for (Token t = lexer.nextToken(); t.getType() != Token.EOF; t = lexer.nextToken()) {
          missing.remove(AttributeExpressionParser.tokenNames[t.getType()]);
        }
      }
    }
    assertThat(missing).isEmpty();
  }

  @Test
  void patternsApplyAtDesignTime() {
    assertThat(NifiExpressions.LANGUAGE.apply("a.csv", ":matches('.*csv')")).isEqualTo("true");
    assertThat(NifiExpressions.LANGUAGE.apply("a.csv", ":find('x')")).isEqualTo("false");
    assertThat(NifiExpressions.LANGUAGE.apply("a", ":append(${anyAttribute('b'):isNull()})"))
        .isNull();
    assertThat(NifiExpressions.whyInvalid("${a:matches('(')}")).isPresent();
  }

  @Test
  void aParameterWithinAnExpressionIsTakenAsItIs() {
    Map<String, String> parameters = Map.of("a b", "\\n\\t${n}\\");
    assertThat(NifiExpressions.run("${#{'a b'}:append(#{'a b'})}", true, ATTRIBUTES, parameters))
        .isEqualTo("\\n\\t${n}\\".repeat(2));
  }

  @Test
  void expressionsNest500Deep() {
    String deep = "${n:equals('0'):ifElse('x',".repeat(500) + "'z'" + ")}".repeat(500);
    assertThat(NifiExpressions.whyInvalid(deep)).isEmpty();
    assertThat(NifiExpressions.whyInvalid(deep.replace("'z'", "'z','y'"))).isPresent();
    assertThat(NifiExpressions.run(deep, true, ATTRIBUTES, Map.of())).isEqualTo("z");
    assertThat(NifiExpressions.whyInvalid("${a:append(".repeat(20_000) + "1" + ")}".repeat(20_000)))
        .isEmpty();
  }
}
