package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.context;
import static io.flowstamp.adopt.Sketch.flow;
import static io.flowstamp.adopt.Sketch.group;
import static io.flowstamp.adopt.Sketch.processor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.adopt.internal.edit.FlowEditor;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.memory.MemoryNifi;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All that a copy's document says comes back, and no document ends in anything but a message. */
class WholeDocumentsTest {
  private static final List<String> TABLES = List.of("orders", "leads");

  @TempDir Path folder;

  private static ObjectNode load(String table) {
    return group("Load " + table, processor("GetFile", "Get", "Dir", "#{dir}", "Password", "#{pw}"))
        .put("parameterContextName", table + " params");
  }

  private static ObjectNode canvas() {
    ObjectNode flow = flow(group("Canvas", load("orders"), load("leads")));
    TABLES.forEach(it -> context(flow, it + " params", "dir", "/in/" + it, "pw", null));
    return flow;
  }

  private Extraction extract(ObjectNode flow) {
    return Extractor.of(List.of(Sketch.write(folder.resolve("canvas.json"), flow)))
        .groups(List.of("Load *"))
        .named("Acme ETL")
        .extractTo(folder.resolve("project"));
  }

  private ObjectNode stamped(String feed) {
    return Sketch.stamp(
        Project.load(folder.resolve("project")).environment().inventory().feed(feed));
  }

  @Test
  void eachFeedKeepsItsOwnContext() {
    assertThat(extract(canvas()).templates()).hasSize(1);

    assertThat(stamped("leads").at("/flowContents/parameterContextName").asText())
        .isEqualTo("leads params");
    assertThat(stamped("leads").get("parameterContexts").toString())
        .contains("/in/leads")
        .doesNotContain("orders");
    assertThat(Project.load(folder.resolve("project")).name()).isEqualTo("Acme ETL");
  }

  @Test
  void eachFeedKeepsItsProviderAndItsGroupThere() {
    ObjectNode flow = canvas();
    flow.withObject("/parameterProviders/pp")
        .put("identifier", "pp")
        .put("name", "Vault")
        .put("type", "a.Vault");
    for (String table : TABLES) {
      ObjectNode context = flow.withObject("parameterContexts").withObject(table + " params");
      context.put("parameterProvider", "pp").put("parameterGroupName", "secrets-of-" + table);
      context.withObject("/parameters/1").put("provided", true);
    }

    Extraction project = extract(flow);

    assertThat(project.templates()).hasSize(1);
    assertThat(project.secrets()).isEmpty();
    assertThat(stamped("leads").toString())
        .contains("secrets-of-leads", "a.Vault")
        .doesNotContain("orders");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/parameterContexts/leads params/parameters/0/referencedAssets",
        "/parameterContexts/leads params/later",
        "/flowContents/processGroups/1/later",
        "/flowContents/processGroups/1/processors/0/later",
        "/later"
      })
  void whatOnlyOneCopySaysComesBackForIt(String list) {
    ObjectNode flow = canvas();
    flow.withArray(list).addObject().put("identifier", "1").put("name", "driver.jar");

    extract(flow);

    assertThat(stamped("leads").toString()).contains("driver.jar");
    assertThat(stamped("orders").toString().contains("driver.jar"))
        .isEqualTo(list.equals("/later"));
  }

  @Test
  void theProcessorsOfAFolderAreNamedAsLeftOut() {
    ObjectNode flow =
        flow(group("Canvas", group("Sales", processor("LogMessage", "Watch"), load("a"))));

    assertThat(extract(flow).notes())
        .anyMatch(it -> it.toString().matches("(?s).*Sales.*left out.*Watch.*"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sales - EU",
        "R&D / a_B",
        "###",
        "shared",
        "..",
        "a",
        "${x} #{y}",
        "=1,\"2\"\n3",
        "東京"
      })
  void anyGroupIsACategory(String name) {
    extract(flow(group("Canvas", group(name, load("b")), group("Other", load("c")), load("a"))));

    assertThat(Project.load(folder.resolve("project")).environment().inventory().feeds())
        .extracting(it -> it.feed().orElseThrow().data().get("category").get("name").text())
        .containsExactlyInAnyOrder(name, "Other", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Sales EU", "Sales: EU", "why?", "<old> | \"new\"", "a*"})
  void anyGroupOfAServerIsACategory(String name) {
    try (MemoryNifi nifi = MemoryNifi.start()) {
      ObjectNode copy = group("Load", processor("GetFile", "Get", "Input Directory", "/in"));
      nifi.importInto(nifi.pathOf(), "Canvas", flow(group("Canvas", group(name, copy))));

      Extractor.of(NifiServer.at(nifi.url().toString()), "Canvas", null)
          .groups(List.of("Load"))
          .extractTo(folder.resolve("project"));
    }

    assertThat(Project.load(folder.resolve("project")).environment().inventory().feeds())
        .extracting(it -> it.feed().orElseThrow().data().get("category").get("name").text())
        .containsExactly(name);
  }

  @Test
  void aProviderJoinsThoseThatAFileLists() {
    ObjectNode flow = canvas();
    flow.putArray("parameterProviders").addObject().put("identifier", "old");
    FlowEditor editor =
        new FlowEditor(
            FlowDefinition.parse("flow", flow.toString().getBytes(UTF_8), Descriptors.none()));

    editor.addBeside("parameterProviders", "new", Tree.of(Map.of("identifier", "new")));

    assertThat(editor.snapshot().get("parameterProviders").items())
        .extracting(it -> it.get("identifier").text())
        .containsExactly("old", "new");
  }

  static LongStream seeds() {
    return ExtractorPropertiesTest.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aDamagedFlowGivesAProjectOrAMessage(long seed) throws IOException {
    RandomFlows flows = new RandomFlows(seed);
    ObjectNode flow = canvas();
    for (Member feed : flows.project(folder.resolve("original")).inventory().feeds()) {
      ObjectNode copy = flows.scrambled(Sketch.stamp(feed).get("flowContents"));
      Sketch.add(flow.withObject("flowContents"), copy.put("name", "Load " + feed.name()));
    }
    for (int n = 0; n < 3; n++) {
      damage(flows, flows.any(objectsIn(flow)));
    }

    try {
      assertThat(extract(flow).files()).allMatch(Files::exists);
    } catch (FlowstampException refusal) {
      assertThat(refusal.problems()).isNotEmpty();
      assertThat(folder.resolve("project")).doesNotExist();
    }
  }

  private static List<ObjectNode> objectsIn(JsonNode json) {
    List<ObjectNode> all = new ArrayList<>();
    if (json instanceof ObjectNode object) {
      all.add(object);
    }
    json.forEach(inner -> all.addAll(objectsIn(inner)));
    return all;
  }

  private static void damage(RandomFlows flows, ObjectNode victim) throws IOException {
    List<String> fields = new ArrayList<>(List.of("name"));
    victim.fieldNames().forEachRemaining(fields::add);
    String value =
        flows.any(
            List.of(
                "null", "\"\"", "\" \"", "7", "[]", "[null]", "[{}]", "{}", "\"${\"", "\"a/b\"",
                ""));
    if (value.isEmpty()) {
      victim.remove(flows.any(fields));
    } else {
      victim.set(flows.any(fields), Sketch.JSON.readTree(value));
    }
  }
}
