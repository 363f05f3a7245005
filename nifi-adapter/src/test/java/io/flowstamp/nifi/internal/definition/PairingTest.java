package io.flowstamp.nifi.internal.definition;

import static io.flowstamp.nifi.internal.definition.Sketch.flow;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingTest {
  private static List<String> pairs(Pairing pairing, Sort sort) {
    return pairing.before().all(sort).stream()
        .map(it -> it.identifier() + "=" + pairing.after(it).map(Element::identifier).orElse(""))
        .toList();
  }

  private static String processor(String id, String type, String name) {
    return "{'identifier':'%s','type':'%s','name':'%s'}".formatted(id, type, name);
  }

  private static FlowDefinition of(String... processors) {
    return flow("{'processors':[" + String.join(",", processors) + "]}");
  }

  @Test
  void anIdentifierBeatsANameAndANameBeatsOrder() {
    FlowDefinition before =
        of(
            processor("1", "T", "A"),
            processor("2", "T", "B"),
            processor("3", "T", "C"),
            processor("4", "T", "D"));
    FlowDefinition after =
        of(
            processor("y", "T", "D"),
            processor("x", "T", "C"),
            processor("2", "T", "A"),
            processor("1", "T", "B"));

    assertThat(pairs(Pairing.of(before, after), Sort.PROCESSOR))
        .containsExactly("1=1", "2=2", "3=x", "4=y");
    assertThat(pairs(Pairing.byShape(before, after), Sort.PROCESSOR))
        .containsExactly("1=2", "2=1", "3=x", "4=y");
  }

  @Test
  void anotherTypeIsNoPair() {
    assertThat(
            pairs(
                Pairing.of(of(processor("1", "T", "A")), of(processor("1", "U", "A"))),
                Sort.PROCESSOR))
        .containsExactly("1=");
  }

  @Test
  void siblingGroupsMayShareNamesAndTheIdentifiersWithinThem() {
    String group =
        "{'identifier':'%s','name':'Load','processors':[{'identifier':'p','type':'%s'}]}";
    String top = "{'processGroups':[" + group + "," + group + "]}";
    Pairing pairing =
        Pairing.of(
            flow(top.formatted("a", "T", "b", "U")), flow(top.formatted("x", "U", "y", "T")));

    assertThat(pairs(pairing, Sort.GROUP)).containsExactly("=", "a=y", "b=x");
    assertThat(pairs(pairing, Sort.PROCESSOR)).containsExactly("p=p", "p=p");
  }

  @Test
  void namesakesInAnEditedFlowGoByTheirPlace() {
    String text =
        """
        {'processors':[{'identifier':'#1','type':'Get','name':'In'},{'identifier':'#2','type':'U','name':'U'},
          {'identifier':'#3','type':'U','name':'U'}%s],
         'connections':[{'identifier':'#a','source':{'id':'#1'},'destination':{'id':'#%d'}},
          {'identifier':'#b','source':{'id':'#%d'},'destination':{'id':'#%d'}}]}""";
    Pairing pairing =
        Pairing.of(
            flow(text.formatted("", 2, 2, 3).replace("#", "o")),
            flow(text.formatted(",{'type':'New'}", 3, 3, 2).replace("#", "n")));

    assertThat(pairs(pairing, Sort.PROCESSOR)).containsExactly("o1=n1", "o2=n3", "o3=n2");
    assertThat(pairs(pairing, Sort.CONNECTION)).containsExactly("oa=na", "ob=nb");
  }

  @ParameterizedTest
  @ValueSource(strings = {"star", "ring", "chain", "tree", "bipartite", "grid", "forks", "random"})
  void copiesPairByShapeAlone(String kind) {
    for (int seed = 0; seed < (kind.equals("random") ? 200 : 2); seed++) {
      Random random = new Random(seed);
      int size = List.of("bipartite", "random").contains(kind) ? 30 : 2500;
      List<int[]> edges = edges(kind, size, random);
      FlowDefinition one = Sketch.graph(size, edges, random);
      FlowDefinition other = Sketch.graph(size, edges, random);

      assertThat(Pairing.shape(one)).isEqualTo(Pairing.shape(other));
      assertThat(Pairing.shape(one))
          .isNotEqualTo(Pairing.shape(Sketch.graph(size, edges.subList(1, edges.size()), random)));
      for (Pairing pairing : List.of(Pairing.of(one, other), Pairing.byShape(one, other))) {
        assertThat(FlowDiff.of(pairing).changes())
            .as("seed " + seed)
            .hasOnlyElementsOfType(FlowDiff.SettingChanged.class);
      }
    }
  }

  private static List<int[]> edges(String kind, int size, Random random) {
    List<int[]> edges = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int[] targets =
          switch (kind) {
            case "star" -> new int[] {i == 0 ? size : 0};
            case "ring" -> new int[] {(i + 1) % size};
            case "chain" -> new int[] {i + 1};
            case "tree" -> new int[] {2 * i + 1, 2 * i + 2};
            case "bipartite" -> IntStream.range(i < size / 2 ? size / 2 : size, size).toArray();
            case "grid" -> new int[] {i % 50 == 49 ? size : i + 1, i + 50};
            case "forks" ->
                i % 5 == 0 ? new int[] {i + 1, i + 2} : new int[] {i % 5 < 3 ? i + 2 : size};
            default -> random.ints(random.nextInt(3), 0, size).toArray();
          };
      for (int target : targets) {
        if (target < size) {
          edges.add(new int[] {i, target});
        }
      }
    }
    return edges;
  }
}
