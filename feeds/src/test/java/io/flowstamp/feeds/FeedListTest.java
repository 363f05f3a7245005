package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.metadata.Feed;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FeedListTest {
  private static final String CSV =
      "feedName,category.name,config.dir\nÉté,Sales,\"a,b;c\"\nusers,,\n";

  @TempDir Path dir;

  private static List<String> read(Path path) {
    try (Stream<FeedEntry> entries = FeedList.of(List.of(path)).stream()) {
      return entries
          .map(
              entry ->
                  entry.problems().isEmpty() ? describe(entry.feed()) : entry.problems().toString())
          .toList();
    }
  }

  private static String describe(Feed feed) {
    return feed.categoryAndFeedName() + " " + feed.config().get("config.dir").text();
  }

  static Stream<Arguments> oneListAsPeopleSaveIt() {
    String first =
        "{\"feedName\": \"Été\", \"category\": \"Sales\", \"config\": {\"config.dir\": \"a,b;c\"}}";
    String yaml = "feedName: Été\ncategory: {name: Sales}\nconfig:\n  config.dir: a,b;c\n";
    return Stream.of(
        Arguments.of("a.csv", CSV, UTF_8),
        Arguments.of("a.CSV", "\uFEFF" + CSV.replace("\n", "\r\n"), UTF_8),
        Arguments.of(
            "a.csv",
            "sep=;\nAll feeds;;\n;;\n category.name ; \"feedName\" ;config.dir;\nSales;Été;\"a,b;c\";\n;;;\n\n;users\n",
            UTF_8),
        Arguments.of(
            "a.tsv", "feedName\tcategory.name\tconfig.dir\rÉté\tSales\ta,b;c\rusers\t\t", UTF_16),
        Arguments.of("a.json", "\uFEFF[" + first + ",\r\n{\"feedName\": \"users\"}]", UTF_8),
        Arguments.of("a.jsonl", first + "\n{\"feedName\": \"users\"}\n", UTF_16),
        Arguments.of("a.yaml", "---\n" + yaml + "---\n# none\n---\nfeedName: users\n", UTF_8),
        Arguments.of(
            "a.yml", "- " + yaml.replace("\n", "\r\n  ") + "\r\n- feedName: users", UTF_16));
  }

  @ParameterizedTest
  @MethodSource
  void oneListAsPeopleSaveIt(String name, String text, Charset charset) throws IOException {
    assertThat(read(Files.writeString(dir.resolve(name), text, charset)))
        .containsExactly("sales.été a,b;c", "users ");
  }

  @Test
  void aBadRowNamesItsLineAndHidesNoOther() throws IOException {
    List<String> entries =
        read(
            Files.writeString(
                dir.resolve("a.csv"), "feedName,note\na,\"two\nlines\"\nb,1,2\n,3\nc,4\n"));

    assertThat(entries).hasSize(4).startsWith("a ").endsWith("c ");
    assertThat(entries.get(1)).contains("a.csv:4", "cell 3 has no header");
    assertThat(entries.get(2)).contains("a.csv:5", "no feedName");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.csv|Feed Name,x~a,1|rename Feed Name",
        "a.csv|feedName,x,x~a,1,2|two columns are named x",
        "a.csv|feedName~\"a|a.csv:2",
        "a.csv|feedName~Été|CSV UTF-8",
        "a.csv|feedName|no feed in it",
        "a.json|[{\"feedName\": |ends too early",
        "a.xlsx|PK|save the sheet as CSV",
        "a.yaml|feedName: a~feedName: b|given twice"
      })
  void saysWhyAFileCannotBeRead(String name, String text, String message) throws IOException {
    assertThat(read(Files.writeString(dir.resolve(name), text.replace('~', '\n'), ISO_8859_1)))
        .singleElement()
        .asString()
        .contains(name, message);
  }

  @Test
  void aFolderGivesItsFilesInOrderWithoutHiddenOnes() throws IOException {
    Files.writeString(
        Files.createDirectories(dir.resolve("b")).resolve("x.yaml"), "feedName: second");
    Files.writeString(dir.resolve("a.json"), "{\"feedName\": \"first\"}");
    Files.writeString(dir.resolve("._a.json"), "junk");
    Files.writeString(dir.resolve("README.md"), "junk");

    assertThat(read(dir)).containsExactly("first ", "second ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.csv|feedName~a|out|true",
        "a.tsv|feedName~a|out-1.2|true",
        "a.jsonl|{\"feedName\": \"a\"}|out|true",
        "a.json|[{\"feedName\": \"a\"}]|out|true",
        "a.yaml|- feedName: a|out|true",
        "a.csv|feedName~a|out.json|false",
        "a.json|{\"feedName\": \"a\"}|out|false",
        "a.yaml|feedName: a|out|false"
      })
  void aListOfOneFeedIsStillAList(String name, String text, String output, boolean folder)
      throws IOException {
    FeedList list =
        FeedList.of(List.of(Files.writeString(dir.resolve(name), text.replace('~', '\n'))));
    FeedTemplate template =
        FeedTemplate.builder(Config.load())
            .compile("f.json", "{\"flowContents\": {}}".getBytes(UTF_8));

    try (FeedSelection feeds = template.select(list)) {
      assertThat(feeds.needsFolder(dir.resolve(output).toString())).isEqualTo(folder);
      assertThat(feeds.stream().map(entry -> entry.feed().systemFeedName())).containsExactly("a");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"a.csv|feedName~a~\"b~", "a.yaml|- feedName: a~#~- feedName: \"b~"})
  void anUnclosedQuoteIsRefusedBeforeItFillsTheMemory(String name, String start)
      throws IOException {
    String text = start.replace('~', '\n') + ("  " + "x".repeat(999) + "\n").repeat(19_000);

    List<String> entries = read(Files.writeString(dir.resolve(name), text));

    assertThat(entries).hasSize(2).startsWith("a ");
    assertThat(entries.get(1)).contains(name + ":3", "limit-exceeded", "quote");
  }
}
