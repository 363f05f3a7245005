package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.add;
import static io.flowstamp.adopt.Sketch.chain;
import static io.flowstamp.adopt.Sketch.link;
import static io.flowstamp.adopt.Sketch.processor;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which copies belong together once they have been edited apart. */
class KinshipTest extends LoadCopies {
  /** A chain of steps, each a type, or a type and a name with a space between. */
  private static ObjectNode load(String name, String... steps) {
    ObjectNode[] all =
        Stream.of(steps)
            .map(it -> it.split(" "))
            .map(it -> processor(it[0], it[it.length - 1]))
            .toArray(ObjectNode[]::new);
    all[all.length - 1].withArray("autoTerminatedRelationships").add("success");
    return chain("Load " + name, all);
  }

  /** Gives the first step values that each need a field if the letter differs. */
  private static ObjectNode withValues(ObjectNode copy, int count, String letter) {
    for (int i = 0; i < count; i++) {
      copy.withObject("/processors/0/properties").put("Key " + i, letter.repeat(i + 1));
    }
    return copy;
  }

  @ParameterizedTest
  @CsvSource({"' Fetch', ' Check', ' Save', 1", "' Fetch', '', ' Save', 2", "'', '', '', 2"})
  void replacedStepsSplitNoTemplateIfTheOthersKeptTheirNames(
      String first, String second, String third, int templates) {
    String get = "GetFile" + first;
    String check = "ValidateRecord" + second;
    String put = "PutFile" + third;

    assertThat(
            extract(
                load("csv", get, "ConvertCsv", check, put),
                load("json", get, "SplitJson", "FlattenJson", "ConvertJson", check, put)))
        .isEqualTo(templates);
  }

  @Test
  void sharingHalfOfTheTypesMakesNoCopy() {
    assertThat(
            extract(
                load("a", "GetFile", "A1", "A2", "A3", "SplitText", "MergeContent", "PutFile"),
                load("b", "GetFile", "SplitText", "B1", "B2", "B3", "MergeContent", "PutFile")))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"true, 30, 1", "true, 31, 2", "false, 25, 2"})
  void copiesThatKeptTheirNamesMayDifferInThreeValuesForEachStep(
      boolean named, int values, int templates) {
    String[] steps =
        IntStream.range(0, 11)
            .mapToObj(i -> "Type" + i + (named ? " Step" + i : ""))
            .toArray(String[]::new);

    assertThat(
            extract(
                withValues(load("a", steps), values, "x"),
                withValues(load("b", Arrays.copyOf(steps, 10)), values, "y")))
        .isEqualTo(templates);
  }

  @Test
  void theCopyWithOtherValuesIsTheOneToLeave() throws IOException {
    ObjectNode odd = load("c", "GetFile", "LogMessage", "SplitText", "PutFile");

    extract(
        withValues(load("a", "GetFile", "PutFile"), 25, "x"),
        withValues(load("b", "GetFile", "LogMessage", "PutFile"), 25, "x"),
        withValues(odd, 25, "y"));

    assertThat(file("feeds.csv")).contains("\na,load,", "\nb,load,", ",load-c,");
  }

  @Test
  void aCopyJoinsItsLikeAndNotTheFirstFlowThatWouldHaveIt() throws IOException {
    extract(
        load("other", "GetFile", "A1", "A2", "SplitText", "ReplaceText", "MergeContent", "PutFile"),
        load("a", "GetFile", "SplitText", "ReplaceText", "MergeContent", "B1", "B2", "PutFile"),
        load("b", "GetFile", "SplitText", "C1", "MergeContent", "B1", "B2", "PutFile"));

    assertThat(file("feeds.csv")).contains("\na,load,", "\nb,load,", ",load-other,");
  }

  @Test
  void aStepIsDrawnOnceThoughItsFailuresGoToOtherFunnels() throws IOException {
    ObjectNode parking = audited("a");
    ObjectNode looping = audited("b");
    for (ObjectNode copy : List.of(parking, looping)) {
      ObjectNode funnel = Sketch.node("FUNNEL", "");
      add(copy, funnel, link(copy.at("/processors/1"), funnel, "failure"));
    }
    add(looping, link(looping.at("/funnels/0"), looping.at("/processors/1"), ""));

    assertThat(extract(parking, looping)).isOne();
    assertThat(file("flows/load.json")).containsOnlyOnce("standard.LogMessage");
  }

  @Test
  void stepsThatLostTheirConnectionsAreNoList() throws IOException {
    ObjectNode wired = load("a", "GetFile", "SplitText", "ReplaceText", "PutSQL");
    ObjectNode loose = load("b", "GetFile", "SplitText", "ReplaceText", "PutSQL");
    for (int i = 1; i <= 2; i++) {
      ObjectNode log = processor("PutFile", "Keep " + i, "Directory", "/log/" + i);
      add(wired, log, link(wired.at("/processors/" + i), log));
      add(loose, processor("PutFile", "Kept " + i, "Directory", "/log/" + i));
    }

    assertThat(extract(wired, loose)).isOne();
    assertThat(file("flows/load.json")).doesNotContain("[*]");
  }
}
