package io.flowstamp.adopt.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.adopt.internal.text.Cutter.Grain;
import io.flowstamp.adopt.internal.text.Cutter.Text;
import io.flowstamp.adopt.internal.text.Piece.Fixed;
import io.flowstamp.adopt.internal.text.Piece.Hole;
import io.flowstamp.adopt.internal.text.Piece.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CutterTest {
  private static Text text(String... values) {
    return new Text(new Column(List.of(values)), values[0], Grain.TEXT);
  }

  /** Each text with its holes numbered by word; the feeds' names are word 0. */
  private static List<String> cut(List<String> names, Text... texts) {
    List<Word> words = new ArrayList<>(List.of(Word.of(new Column(names))));
    var cuts = Cutter.cut(List.of(texts), List.copyOf(words));
    List<String> shown = new ArrayList<>();
    for (Text text : texts) {
      StringBuilder out = new StringBuilder();
      for (Piece piece : cuts.get(text)) {
        if (piece instanceof Hole hole) {
          if (!words.contains(hole.word())) {
            words.add(hole.word());
          }
          out.append('<')
              .append(words.indexOf(hole.word()))
              .append(hole.spelling().functions())
              .append('>');
        } else {
          out.append(((Fixed) piece).text());
        }
      }
      shown.add(out.toString());
    }
    return shown;
  }

  private static List<String> cut(Text... texts) {
    return cut(List.of("Orders", "Users"), texts);
  }

  @Test
  void theFeedsNameIsFoundInAnyCaseAndWithinLongerNames() {
    assertThat(
            cut(
                text("/in/orders/", "/in/users/"),
                text("STG_ORDERS_V1", "STG_USERS_V1"),
                text("getOrders", "getUsers")))
        .containsExactly("/in/<0:toLower()>/", "STG_<0:toUpper()>_V1", "get<0>");
  }

  @Test
  void aWordThatRecursIsOneField() {
    assertThat(
            cut(
                text("sales.orders", "crm.users"),
                text("/data/sales/orders", "/data/crm/users"),
                text("SALES", "CRM")))
        .containsExactly("<1>.<0:toLower()>", "/data/<1>/<0:toLower()>", "<1:toUpper()>");
  }

  @Test
  void aNameIsNotCutInTheMiddleUnlessThatSharesAWord() {
    assertThat(
            cut(
                text("updated_at", "created_at"),
                text("http://10.0.0.1:80/api", "http://10.0.0.2:80/api"),
                text("5 minutes", "10 minutes")))
        .containsExactly("<1>", "http://<2>:80/api", "<3>");
  }

  @Test
  void sqlKeepsItsClausesAndItsExpressions() {
    assertThat(
            cut(
                text(
                    "SELECT id, total, placed FROM orders WHERE changed > '${last:format('yyyy')}'",
                    "SELECT name, mail FROM users WHERE changed > '${last:format('yyyy')}'"),
                text(
                    "INSERT INTO orders (a, b) VALUES (?, ?)",
                    "INSERT INTO users (c, d, e) VALUES (?, ?)")))
        .containsExactly(
            "SELECT <1> FROM <0:toLower()> WHERE changed > '${last:format('yyyy')}'",
            "INSERT INTO <0:toLower()> (<2>) VALUES (?, ?)");
  }

  @Test
  void anExpressionIsCutOnlyWithinAQuotedArgument() {
    assertThat(
            cut(
                text("${table:equals('orders')}", "${table:equals('users')}"),
                text("/archive/${now():toNumber()}/done", "/archive/${filename:trim()}/done"),
                text("#{orders.url}/all", "#{users.url}/all")))
        .containsExactly(
            "${table:equals('<0:toLower()>')}", "/archive/<1>/done", "#{<0:toLower()>.url}/all");
  }

  @Test
  void aStructureThatDiffersThroughoutStaysWhole() {
    assertThat(
            cut(
                text(
                    "{\"fields\": [\n{\"name\": \"id\", \"type\": \"int\"},\n{\"name\": \"sum\", \"type\": \"long\"}]}",
                    "{\"fields\": [\n{\"name\": \"mail\", \"type\": \"string\"}]}")))
        .containsExactly("<1>");
  }

  @Test
  void switchesThatAgreeByChanceAreNotOneField() {
    Column both = new Column(List.of("true", "false"));
    assertThat(cut(new Text(both, "Recurse", Grain.TEXT), new Text(both, "Compress", Grain.TEXT)))
        .containsExactly("<1>", "<2>");
  }

  @Test
  void thePiecesOfAnyTextsGiveThemBack() {
    List<String> parts =
        List.of(
            "a",
            "Ab",
            "x_y",
            " ",
            ", ",
            "/",
            "(",
            ")",
            "\"",
            "'",
            "${n}",
            "${n:f('a')}",
            "#{p}",
            "$",
            "\n",
            "é",
            "😀",
            "1",
            ".");
    for (int seed = 0; seed < 2_000; seed++) {
      Random random = new Random(seed);
      List<Text> texts = new ArrayList<>();
      for (int n = 0; n < 3; n++) {
        List<String> base = random.ints(8, 0, parts.size()).mapToObj(parts::get).toList();
        Column column =
            Column.of(
                3,
                i ->
                    base.stream()
                        .map(
                            it ->
                                random.nextInt(4) == 0
                                    ? parts.get(random.nextInt(parts.size()))
                                    : it)
                        .collect(Collectors.joining()));
        Stream.of(column)
            .filter(it -> !it.isFixed())
            .forEach(it -> texts.add(new Text(it, "key", Grain.TEXT)));
      }
      Cutter.cut(texts, List.of(Word.of(new Column(List.of("a", "Ab", "x_y")))))
          .forEach(
              (text, pieces) ->
                  assertThat(IntStream.range(0, 3).mapToObj(copy -> filled(pieces, copy)))
                      .containsExactlyElementsOf(text.column().texts()));
    }
  }

  private static String filled(List<Piece> pieces, int copy) {
    return pieces.stream()
        .map(
            it ->
                it instanceof Hole hole
                    ? hole.spelling().of(hole.word().column()).get(copy)
                    : ((Fixed) it).text())
        .collect(Collectors.joining());
  }
}
