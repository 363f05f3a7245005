package io.flowstamp.nifi.internal.schedule;

import static io.flowstamp.nifi.internal.schedule.CronDialect.QUARTZ;
import static io.flowstamp.nifi.internal.schedule.CronDialect.SPRING;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.text.ParseException;
import java.time.OffsetDateTime;
import java.util.Date;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.scheduling.support.CronExpression;

class CronTest {
  private static final int TRIES = Integer.getInteger("tries", 4000);

  private final Random random = new Random(20);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 12 1/1 * ? *      | 0 0 12 1/1 * ?
          0 */5 * ? * 2-6       | 0 */5 * ? * MON-FRI
          0 0 22-2 ? nov-feb 6-2 | 0 0 0-2,22-23 ? JAN-FEB,NOV-DEC SUN-MON,FRI-SAT
          0 0 0 ? * */3         | 0 0 0 ? * SUN,WED,SAT
          0 0 0 ? * L           | 0 0 0 ? * SAT
          0 0 0 ? * 6L          | 0 0 0 ? * FRIL
          0 0 0 ? * 1#2         | 0 0 0 ? * SUN#2
          0/0 /20 0 15W * ?     | 0 0,20,40 0 15W * ?
          0 0 0 L-3 * ?         | 0 0 0 L-3 * ?
          """)
  void converts(String quartz, String spring) {
    assertThat(SPRING.translate(quartz, QUARTZ)).isEqualTo(spring);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 0 12 * * ? 2030  | year 2030
          0 0 12 L-3W * ?    | only LW and L-3
          0 0 12 31W * ?     | when a month is short
          0 0 12 ? * 2,6#3   | in a list
          0 0 12 * * *       | needs ?
          0 0 24 * * ?       | the hour has 24 where it takes 0 to 23
          5 min              | six fields
          """)
  void saysWhyItCannotConvert(String quartz, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SPRING.translate(quartz, QUARTZ))
        .withMessageContaining(reason);
  }

  @Test
  void tellsTheVersionsApart() {
    assertThat(SPRING.refusal("0 0 12 1/1 * ? *", SPRING)).get().asString().contains("no year");
    assertThat(QUARTZ.refusal("0 0 12 1/1 * ? *", QUARTZ)).isEmpty();
    assertThat(QUARTZ.refusal("0 0 12 ? * 0", QUARTZ)).get().asString().contains("1 to 7");
    assertThat(SPRING.refusal("0 0 12 ? * 0", SPRING)).isEmpty();
    assertThat(SPRING.refusal("@daily", SPRING)).isEmpty();
    assertThat(SPRING.refusal("#{schedule}", SPRING)).isEmpty();
  }

  @Test
  void firesWhenQuartzDoes() throws ParseException {
    int compared = 0;
    for (int i = 0; i < TRIES; i++) {
      String text = schedule(0);
      if (catchThrowable(() -> SPRING.translate(text, QUARTZ)) != null) {
        continue;
      }
      var quartz = new org.quartz.CronExpression(text);
      quartz.setTimeZone(TimeZone.getTimeZone(UTC));
      CronExpression spring = CronExpression.parse(SPRING.translate(text, QUARTZ));
      OffsetDateTime time = OffsetDateTime.of(2024, 1, 1, 0, 0, 0, 0, UTC);
      for (int firing = 0; firing < 30; firing++) {
        boolean chained = random.nextBoolean() || text.contains("W ");
        time = time.plusSeconds(chained ? 0 : random.nextInt(40 * 86_400));
        Date expected = quartz.getNextValidTimeAfter(Date.from(time.toInstant()));
        if (expected == null || expected.toInstant().atOffset(UTC).getYear() > 2090) {
          break;
        }
        OffsetDateTime next = spring.next(time);
        assertThat(next)
            .as("%s as %s after %s", text, spring, time)
            .isEqualTo(expected.toInstant().atOffset(UTC));
        time = next;
      }
      compared++;
    }
    assertThat(compared).isGreaterThan(TRIES * 3 / 4);
  }

  @Test
  void refusesWhatTheRealParsersRefuse() {
    for (int i = 0; i < TRIES; i++) {
      String text = schedule(1);
      assertThat(QUARTZ.refusal(text, QUARTZ).isEmpty())
          .as("Quartz takes %s", text)
          .isEqualTo(org.quartz.CronExpression.isValidExpression(text));
      assertThat(SPRING.refusal(text, SPRING).isEmpty())
          .as("Spring takes %s", text)
          .isEqualTo(CronExpression.isValidExpression(text));
    }
  }

  /** A schedule whose numbers may lie so far out of range. */
  private String schedule(int slack) {
    String day =
        pick(
            list(CronField.DAY, slack),
            "L",
            "LW",
            "L-" + random.nextInt(31),
            upTo(31 + slack) + "W");
    String one = pick("" + upTo(7), name(CronField.WEEKDAY));
    String weekday =
        pick(
            list(CronField.WEEKDAY, slack),
            list(CronField.WEEKDAY, slack),
            one + "L",
            one + "#" + upTo(5));
    boolean byDay = random.nextBoolean();
    // Asked during a W day, Quartz 2.5 skips the rest of it; the Quartz 2.3 of NiFi 1 does not.
    String time =
        byDay && day.endsWith("W")
            ? "0 30 " + upTo(23)
            : String.join(
                " ",
                list(CronField.SECOND, slack),
                list(CronField.MINUTE, slack),
                list(CronField.HOUR, slack));
    return String.join(
        " ",
        time,
        byDay ? day : "?",
        pick("*", list(CronField.MONTH, slack)),
        !byDay || random.nextInt(10) < slack ? weekday : "?",
        pick("", "", "*"));
  }

  private String list(CronField field, int slack) {
    return pick(item(field, slack), item(field, slack) + "," + item(field, slack));
  }

  private String item(CronField field, int slack) {
    int from = random.nextInt(Math.max(0, field.min - slack), field.max + slack + 1);
    String range = from + "-" + random.nextInt(field.min, field.max + slack + 1);
    String step = "/" + random.nextInt(field.max + slack + 1);
    if (!field.names.isEmpty() && random.nextInt(3) == 0) {
      return name(field) + pick("", "-" + name(field), "-" + name(field) + step);
    }
    return pick("*", "" + from, "" + from, range, range + step, from + step, "*" + step);
  }

  private String name(CronField field) {
    return field.names.get(random.nextInt(field.names.size()));
  }

  private int upTo(int most) {
    return random.nextInt(1, most + 1);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
