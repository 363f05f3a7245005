package io.flowstamp.nifi.internal.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.LongStream;
import org.apache.nifi.attribute.expression.language.EvaluationContext;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.evaluation.EvaluatorState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

/**
 * The build runs this with NiFi 1's library, which must give the expected value for an expression
 * as written, and again with NiFi 2's, which must give it for the rewritten one.
 */
@SuppressWarnings("JavaUtilDate") // It is what NiFi 1 uses.
class DateUpgradeTest {
  private static final boolean NIFI_2 = Integer.getInteger("nifi.library.major", 1) == 2;
  // Each weekday and half of the day, summer and winter, the turn of a year, and few milliseconds.
  private static final long[] TIMES =
      LongStream.range(0, 16)
          .map(
              i ->
                  Instant.parse("2020-12-27T00:05:07.004Z")
                      .plus(Duration.ofMillis(i * i * 93_600_123))
                      .toEpochMilli())
          .toArray();

  private final List<String> reported = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "yyyy-MM-dd HH:mm:ss.SSS",
        "y yy yyy yyyyy YYYY YY",
        "M MM MMM MMMM MMMMM L LLL",
        "w ww www W WW",
        "D DD DDD DDDD d dd ddd",
        "E EEE EEEE EEEEE",
        "u",
        "h:m:s a",
        "hh aa KK kk HHH mmm sss",
        "ss.SSSSSS",
        "z zzzz zzzzz Z ZZZZ ZZZZZ X XX XXX",
        "G GGGG",
        "[dd/MMM] {H} #",
        "yyyy'T'HH 'u aa' ''",
        "'at'[H]'o''clock'"
      })
  void formatGivesWhatItGave(String pattern) {
    for (String zone : List.of("UTC", "Europe/Berlin")) {
      assertFormats(pattern, zone);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EST",
        "MST",
        "HST",
        "PST",
        "CST",
        "IST",
        "JST",
        "CET",
        "GMT",
        "GMT+2",
        "GMT-5:30",
        "+02:00",
        "UTC+2",
        "CEST",
        "Z"
      })
  void aZoneIsTheOneThatItWas(String zone) {
    assertFormats("yyyy-MM-dd HH:mm Z", zone);
  }

  private void assertFormats(String pattern, String zone) {
    String expression = "${x:format(\"%s\", \"%s\")}".formatted(pattern, zone);
    for (long time : TIMES) {
      assertThat(evaluate(expression, "" + time))
          .as(rewrite(expression))
          .isEqualTo(format(pattern, zone).format(new Date(time)));
    }
    assertThat(reported).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "yyyyMMddHHmmssSSS",
        "M/d/yyyy h:mm:ss aa",
        "[dd/MMM/yyyy:HH:mm:ss ZZZZ]",
        "EEEEE, MMMMM d yyyy HHH:mm",
        "yyyy-MM-dd'T'HH:mm:ssXXX",
        "yyyy DDD kk"
      })
  void toDateReadsWhatItRead(String pattern) throws ParseException {
    SimpleDateFormat format = format(pattern, "PST");
    for (long time : TIMES) {
      String text = format.format(new Date(time));
      assertThat(evaluate("${x:toDate(\"%s\", \"PST\"):toNumber()}".formatted(pattern), text))
          .isEqualTo("" + format.parse(text).getTime());
    }
    assertThat(reported).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          format('yyyy-u','UTC')                                    | 86400000          | ERROR   | 1970-5 | 1970-1970
          format('s.S','UTC')                                       | 1045              | ERROR   | 1.45   | 1.0
          toDate('MM/dd/yy HH','UTC'):format('yyyy','UTC')          | 01/02/75 10       | WARNING | 1975   | 2075
          toDate('y-M-d H:m:s.SSSS','UTC'):format('s.SSS','UTC')    | 2020-1-2 3:4:5.1200 | WARNING | 6.200 | 5.120
          """)
  void reportsWhatHasNoExactRewriting(
      String functions, String subject, String severity, String inNifi1, String inNifi2) {
    String expression = "${x:" + functions + "}";
    assertThat(rewrite(expression)).isEqualTo(expression);
    assertThat(reported).singleElement().asString().startsWith(severity);
    assertThat(evaluate(expression, subject)).isEqualTo(NIFI_2 ? inNifi2 : inNifi1);
    if (!NIFI_2) {
      assertThat(NifiExpressions.OF_NIFI_1.apply(subject, ":" + functions)).isEqualTo(inNifi1);
      assertThat(NifiExpressions.LANGUAGE.apply(subject, ":" + functions)).isEqualTo(inNifi2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ${x:toDate('yyyy-MM-dd hh:mm')}   | ERROR toDate('yyyy-MM-dd hh:mm'): NiFi 2 drops the hour
          ${x:toDate('YYYY-MM-dd')}         | ERROR toDate('YYYY-MM-dd')
          ${x:append("${y:format('[H]')}")} | ERROR format('[H]'): NiFi 2 takes [ ]
          ${x:format(${p})}                 | WARNING format(…)
          ${x:format('HH', ${zone})}        | WARNING format('HH'…)
          """)
  void namesTheCall(String expression, String start) {
    assertThat(rewrite(expression)).isEqualTo(expression);
    assertThat(reported).singleElement().asString().startsWith(start);
  }

  @Test
  void rewritesOnlyWhatNifiWillEvaluate() {
    assertThat(rewrite("s:format('aa') $$${x:format('aa')} ${x:toDate():format( 'a' )}"))
        .isEqualTo("s:format('aa') $$${x:format('aa')} ${x:toDate():format( 'a' )}");
    assertThat(rewrite("$nifi{x:format('aa')} $${x:format('aa')} ${x:format('[H]')}"))
        .isEqualTo("$nifi{x:format('a')} $${x:format('a')} ${x:format(\"'['H']'\")}");
    assertThat(reported).isEmpty();
  }

  @Test
  void anEarlyNifi2NeedsAWholeDate() {
    new DateUpgrade(
            NifiTarget.ofRelease("2.3.0"), (severity, message) -> reported.add(severity.name()))
        .rewrite(
            "${x:toDate('yyyy-MM')} ${x:toDate('yyyy-MM-dd','UTC')} ${x:toDate('yyyy-MM-dd')}");
    assertThat(reported).containsExactly("ERROR", "WARNING");
  }

  private static SimpleDateFormat format(String pattern, String zone) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
    format.setTimeZone(TimeZone.getTimeZone(zone));
    return format;
  }

  private String rewrite(String value) {
    reported.clear();
    return new DateUpgrade(
            NifiTarget.ofRelease(""),
            (severity, message) -> reported.add(severity.name() + " " + message))
        .rewrite(value);
  }

  private String evaluate(String expression, String x) {
    var state = new EvaluatorState();
    EvaluationContext context =
        Mockito.mock(
            EvaluationContext.class,
            call -> call.getMethod().getName().equals("getExpressionValue") ? x : state);
    return Query.prepare(NIFI_2 ? rewrite(expression) : expression)
        .evaluateExpressions(context, null);
  }
}
