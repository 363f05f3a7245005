package io.flowstamp.memory;

import static io.flowstamp.memory.Workbench.TEXT;
import static io.flowstamp.memory.Workbench.eventually;
import static io.flowstamp.memory.Workbench.generating;
import static io.flowstamp.memory.Workbench.id;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Status, state, bulletins, history, search and the manifest. */
abstract class ReportRules extends ContractPart {
  @Test
  void theStatusTellsWhatRunsWhatWaitsAndWhatMoved() {
    Sketch flow = generating("a");
    flow.processor("log", "LogAttribute", Map.of());
    flow.processor("off", "LogAttribute", Map.of()).put("scheduledState", "DISABLED");
    bench.upload(flow);
    bench.fillQueue();
    bench.inMemory(it -> it.setCounts(bench.at("feed", "make"), 0, 1));
    eventually(
        () -> {
          JsonNode top =
              nifi.get("/flow" + bench.group + "/status?recursive=true")
                  .at("/processGroupStatus/aggregateSnapshot");
          JsonNode feed = top.at("/processGroupStatusSnapshots/0/processGroupStatusSnapshot");
          assertThat(
                  Stream.of(
                      top, feed, feed.at("/connectionStatusSnapshots/0/connectionStatusSnapshot")))
              .allMatch(it -> it.path("flowFilesQueued").asInt() == 1);
          assertThat(feed.findValues("processorStatusSnapshot"))
              .map(
                  it ->
                      Json.text(it, "name")
                          + " "
                          + Json.text(it, "runStatus")
                          + " "
                          + it.path("flowFilesOut"))
              .containsExactlyInAnyOrder("make Running 1", "log Invalid 0", "off Disabled 0");
        });
    JsonNode details =
        nifi.post(
                "/processors/run-status-details/queries",
                Map.of("processorIds", List.of(id(bench.at("feed", "log")))))
            .at("/runStatusDetails/0");
    assertThat(details.at("/revision/version").isNumber()).isTrue();
    assertThat(details.at("/runStatusDetails/validationErrors")).hasSize(2);
  }

  @Test
  void stateIsClearedByARequestOrByANewFolderButOnlyAtRest() throws IOException {
    Files.writeString(bench.dir.resolve("file"), "a");
    Sketch flow = new Sketch("flow");
    flow.processor("list", "ListFile", Map.of("Input Directory", bench.dir.toString()));
    flow.terminate("list", "success");
    bench.upload(flow);
    String list = bench.at("feed", "list");
    gatherState(list);
    assertThat(nifi.attempt("POST", list + "/state/clear-requests", Map.of()).status())
        .isEqualTo(409);
    bench.bring(list, "STOPPED");
    nifi.post(list + "/state/clear-requests", Map.of());
    assertThat(entries(list)).isZero();
    gatherState(list);
    bench.bring(list, "STOPPED");
    bench.set(
        list, "Input Directory", Files.createDirectory(bench.dir.resolve("empty")).toString());
    bench.bring(list, "RUNNING");
    eventually(() -> assertThat(entries(list)).isZero());
  }

  private void gatherState(String processor) {
    bench.bring(processor, "RUNNING");
    bench.inMemory(it -> it.setStoredState(processor, Map.of("listing.timestamp", "1")));
    eventually(
        () ->
            assertThat(
                    nifi.get(processor + "/state")
                        .at("/componentState/localState/state")
                        .findValuesAsText("key"))
                .contains("listing.timestamp"));
  }

  private int entries(String processor) {
    return nifi.get(processor + "/state").at("/componentState/localState/totalEntryCount").asInt();
  }

  @Test
  void aBulletinNamesItsSourceAndHasOnlyATimeOfDay() {
    Sketch flow = new Sketch("flow");
    flow.processor("make", "GenerateFlowFile", Map.of()).put("schedulingPeriod", "1 hour");
    flow.processor(
        "put",
        "PutFile",
        Map.of(
            "Directory",
            bench.dir.resolve("none").toString(),
            "Create Missing Directories",
            "false"));
    flow.connect("make", "put", "success");
    flow.terminate("put", "success", "failure");
    String feed = bench.upload(flow);
    String put = bench.at("feed", "put");
    bench.bring(bench.at("feed", "make"), "RUNNING");
    bench.bring(put, "RUNNING");
    bench.inMemory(it -> it.addBulletin(put, "ERROR", "the directory does not exist"));
    eventually(
        () ->
            assertThat(nifi.get("/flow/bulletin-board").at("/bulletinBoard/bulletins"))
                .filteredOn(it -> Json.text(it, "sourceId").equals(id(put)))
                .map(it -> it.path("bulletin"))
                .anySatisfy(
                    it -> {
                      assertThat(
                              Stream.of("groupId", "sourceName", "level")
                                  .map(field -> Json.text(it, field)))
                          .containsExactly(id(feed), "put", "ERROR");
                      assertThat(Json.text(it, "message")).contains("does not exist");
                      assertThat(Json.text(it, "timestamp")).matches("\\d\\d:\\d\\d:\\d\\d \\S+");
                    }));
  }

  @Test
  void theHistoryTellsWhatWasAddedAndSet() {
    String feed = bench.upload(generating("a"));
    String make = bench.at("feed", "make");
    bench.set(make, TEXT, "b");
    String added = bench.add(feed, "process-groups", Map.of("name", "added"));
    nifi.edit(added, Map.of("comments", "Ours."));
    assertThat(history())
        .contains(
            id(make) + " Processor Configure " + TEXT + " a b",
            id(added) + " ProcessGroup Add",
            id(added) + " ProcessGroup Configure Comments  Ours.");
  }

  @Test
  void theHistoryTellsWhatWasStartedAndStopped() throws IOException {
    Sketch flow = bench.withService(generating("a"), "config");
    flow.processor("log", "LogAttribute", Map.of());
    flow.inputPort("in");
    flow.connect("in", "log");
    flow.terminate("log", "success");
    bench.upload(flow);
    String log = bench.at("feed", "log");
    String port = bench.at("feed", "in");
    String service = bench.at("feed", "config");
    List.of("RUNNING", "STOPPED", "DISABLED", "STOPPED").forEach(it -> bench.bring(log, it));
    List.of("ENABLED", "DISABLED").forEach(it -> bench.bring(service, it));
    bench.bring(port, "DISABLED");
    assertThat(history())
        .contains(
            id(log) + " Processor Start",
            id(log) + " Processor Stop",
            id(log) + " Processor Disable",
            id(log) + " Processor Enable",
            id(service) + " ControllerService Enable",
            id(service) + " ControllerService Disable",
            id(port) + " InputPort Disable");
  }

  private Stream<String> history() {
    return nifi.get("/flow/history?offset=0&sortColumn=timestamp&sortOrder=desc&count=200")
        .at("/history/actions")
        .valueStream()
        .map(
            it ->
                Stream.of(
                        "/sourceId",
                        "/action/sourceType",
                        "/action/operation",
                        "/action/actionDetails/name",
                        "/action/actionDetails/previousValue",
                        "/action/actionDetails/value")
                    .map(field -> it.at(field).asText())
                    .collect(joining(" "))
                    .strip());
  }

  @Test
  void aSearchFindsAGroupByItsCommentsAndALabelByItsText() {
    String word = UUID.randomUUID().toString();
    nifi.edit(bench.group, Map.of("comments", "From " + word));
    JsonNode found =
        nifi.get("/flow/search-results?q=" + word).at("/searchResultsDTO/processGroupResults/0");
    assertThat(Json.text(found, "id")).isEqualTo(id(bench.group));
    assertThat(Json.texts(found.path("matches"))).containsExactly("Comments: From " + word);
    bench.add(bench.group, "labels", Map.of("label", "Of " + word));
    JsonNode label =
        nifi.get("/flow/search-results?q=" + word).at("/searchResultsDTO/labelResults/0");
    assertThat(Json.text(label, "groupId")).isEqualTo(id(bench.group));
    assertThat(Json.texts(label.path("matches"))).containsExactly("Value: Of " + word);
  }

  @Test
  void aValueCanBeTriedWithoutSettingIt() {
    Sketch flow = new Sketch("flow");
    flow.processor("log", "LogAttribute", Map.of());
    bench.upload(flow);
    String log = bench.at("feed", "log");
    Map<String, ?> trial =
        Map.of(
            "componentId",
            id(log),
            "properties",
            Map.of("Log Level", "loud"),
            "attributes",
            Map.of());
    assertThat(
            bench
                .complete(log + "/config/verification-requests", Map.of("request", trial))
                .path("results"))
        .anyMatch(
            it ->
                Json.text(it, "outcome").equals("FAILED")
                    && Json.text(it, "explanation").contains("'loud'"));
    assertThat(bench.property(log, "Log Level").asText()).isEqualTo("info");
  }

  @Test
  void eachPropertyInMemoryIsDescribedAsOnTheServer() {
    Map<String, String> described = new HashMap<>();
    // Requests for the manifest that overlap may fail, or leave types out.
    eventually(
        () -> {
          described.putAll(properties(nifi.get("/flow/runtime-manifest")));
          assertThat(described)
              .containsKey("org.apache.nifi.processors.standard.PutFile Directory");
        });
    Map<String, String> ours = properties(new Types().manifest());
    // The test server of NiFi 1 lacks these two.
    ours.keySet()
        .removeIf(
            it ->
                it.matches("\\S+(UpdateAttribute|DBCPConnectionPool) .*")
                    && !described.containsKey(it));
    ours.forEach(
        (property, traits) -> assertThat(described.get(property)).as(property).isEqualTo(traits));
  }

  private static Map<String, String> properties(JsonNode manifest) {
    Map<String, String> all = new HashMap<>();
    for (JsonNode type : manifest.findParents("propertyDescriptors")) {
      for (JsonNode it : type.path("propertyDescriptors")) {
        List<Object> traits =
            List.of(
                type.has("stateful"),
                it.path("required").asBoolean(),
                it.path("sensitive").asBoolean(),
                Json.text(it, "defaultValue"),
                it.at("/typeProvidedByValue/type").asText(),
                Json.text(it, "expressionLanguageScope").equals("NONE"));
        all.put(Json.text(type, "type") + " " + Json.text(it, "name"), traits.toString());
      }
    }
    return all;
  }
}
