package io.flowstamp.servers;

import static io.flowstamp.servers.Nifi.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.rest.ParentLock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A process group on a server, with everything nested in it. Closing it stops it.
 *
 * @param nifi the server
 * @param id the group's id there
 */
public record Group(Nifi nifi, String id) implements AutoCloseable {
  /** A queued FlowFile, its content read as UTF-8. */
  public record FlowFile(Map<String, String> attributes, String content) {}

  /** Uploads a flow definition as a new child, as NiFi's own dialog does. */
  public Group upload(String name, byte[] flowDefinition) {
    String boundary = UUID.randomUUID().toString();
    StringBuilder form = new StringBuilder();
    String file = new String(flowDefinition, UTF_8);
    Map.of("groupName", name, "positionX", 0, "positionY", 0, "clientId", "test", "file", file)
        .forEach(
            (field, value) ->
                form.append(
                    "--%s\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n"
                        .formatted(boundary, field, value)));
    byte[] created =
        nifi.exchange(
            "POST",
            path() + "/process-groups/upload",
            "multipart/form-data; boundary=" + boundary,
            form + "--" + boundary + "--\r\n");
    return new Group(nifi, Nifi.unchecked(() -> Nifi.JSON.readTree(created)).path("id").asText());
  }

  /** The group's REST path. */
  public String path() {
    return "/process-groups/" + id;
  }

  /** The group at this path of names below this one. */
  public Group child(String... names) {
    Group group = this;
    for (String name : names) {
      group = new Group(nifi, only(group.own("processGroups"), name).path("id").asText());
    }
    return group;
  }

  /** The entities directly in this group: {@code processors}, {@code connections} and so on. */
  public List<JsonNode> own(String kind) {
    return nifi.get("/flow" + path()).at("/processGroupFlow/flow/" + kind).valueStream().toList();
  }

  /** The entities of a kind at any depth. */
  public List<JsonNode> all(String kind) {
    List<JsonNode> found = new ArrayList<>(own(kind));
    for (JsonNode child : own("processGroups")) {
      found.addAll(new Group(nifi, child.path("id").asText()).all(kind));
    }
    return found;
  }

  /** The entity of the processor with this name. */
  public JsonNode processor(String name) {
    return only(all("processors"), name);
  }

  /** The entities of the controller services at any depth. */
  public List<JsonNode> services() {
    String scope = "?includeAncestorGroups=false&includeDescendantGroups=true";
    JsonNode listing = nifi.get("/flow" + path() + "/controller-services" + scope);
    return listing.path("controllerServices").valueStream().toList();
  }

  /** The group as a flow definition. */
  public JsonNode download() {
    return nifi.get(path() + "/download");
  }

  /** Why processors and services are invalid, each as {@code name: reason}, once NiFi knows. */
  public List<String> validationErrors() {
    List<String> errors = new ArrayList<>();
    eventually(
        () -> {
          errors.clear();
          for (JsonNode entity : components()) {
            JsonNode component = entity.path("component");
            assertThat(component.path("validationStatus").asText()).isNotEqualTo("VALIDATING");
            for (JsonNode error : component.path("validationErrors")) {
              errors.add(component.path("name").asText() + ": " + error.asText());
            }
          }
        });
    return errors;
  }

  /** The messages that processors and services have logged lately. */
  public List<String> bulletins() {
    return components().stream()
        .flatMap(entity -> entity.path("bulletins").findValuesAsText("message").stream())
        .toList();
  }

  /** Enables the services, waits until everything is valid, and starts what is not disabled. */
  public Group start() {
    eventually(
        () -> {
          schedule("/controller-services", "ENABLED");
          assertThat(validationErrors()).isEmpty();
          assertThat(services())
              .extracting(service -> service.at("/component/state").asText())
              .allMatch("ENABLED"::equals);
        });
    schedule("", "RUNNING");
    return this;
  }

  /** The FlowFiles that wait in the connection with this name; NiFi lists at most 100. */
  public List<FlowFile> flowFiles(String connection) {
    String queue = "/flowfile-queues/" + only(all("connections"), connection).path("id").asText();
    String request =
        queue
            + "/listing-requests/"
            + nifi.post(queue + "/listing-requests", Map.of()).at("/listingRequest/id").asText();
    eventually(
        () -> assertThat(nifi.get(request).at("/listingRequest/finished").asBoolean()).isTrue());
    List<FlowFile> flowFiles = new ArrayList<>();
    // NiFi lists them by where their content lies, which is only mostly the order of arrival.
    List<JsonNode> oldestFirst =
        nifi.get(request)
            .at("/listingRequest/flowFileSummaries")
            .valueStream()
            .sorted(Comparator.comparingLong(it -> -it.path("queuedDuration").asLong()))
            .toList();
    for (JsonNode summary : oldestFirst) {
      String path = queue + "/flowfiles/" + summary.path("uuid").asText();
      JsonNode attributes = nifi.get(path).at("/flowFile/attributes");
      byte[] content =
          summary.path("size").asLong() == 0 ? new byte[0] : nifi.bytes(path + "/content");
      flowFiles.add(
          new FlowFile(
              Nifi.JSON.convertValue(attributes, new TypeReference<Map<String, String>>() {}),
              new String(content, UTF_8)));
    }
    nifi.delete(request);
    return flowFiles;
  }

  /** The FlowFiles in the connection with this name, once there are at least so many. */
  public List<FlowFile> awaitFlowFiles(String connection, int count) {
    eventually(
        () ->
            assertThat(flowFiles(connection))
                .as(() -> "queue " + connection + "; bulletins: " + bulletins())
                .hasSizeGreaterThanOrEqualTo(count));
    return flowFiles(connection);
  }

  /** Sets properties of a processor as a person does: stops it, edits, and starts it if it ran. */
  public void editByHand(String processor, Map<String, String> properties) {
    String path = "/processors/" + processor(processor).path("id").asText();
    boolean ran = nifi.get(path).at("/component/state").asText().equals("RUNNING");
    if (ran) {
      setState(path, "STOPPED");
    }
    eventually(() -> nifi.edit(path, Map.of("config", Map.of("properties", properties))));
    if (ran) {
      setState(path, "RUNNING");
    }
  }

  private void setState(String path, String state) {
    eventually(
        () ->
            nifi.put(
                path + "/run-status",
                Map.of("revision", nifi.get(path).path("revision"), "state", state)));
  }

  /** Adds a component with these fields, such as one of the {@code processors}; returns its id. */
  public String add(String kind, Map<String, ?> component) {
    return nifi.create(path() + "/" + kind, component).path("id").asText();
  }

  /** Adds an empty group. */
  public Group addGroup(String name) {
    return new Group(nifi, add("process-groups", Map.of("name", name)));
  }

  /** Drags this group into another. */
  public void moveInto(Group other) {
    JsonNode entity = nifi.get(path());
    Map<String, ?> selection =
        Map.of(
            "parentGroupId", entity.at("/component/parentGroupId"),
            "processGroups", Map.of(id, entity.path("revision")));
    JsonNode snippet = nifi.post("/snippets", Map.of("snippet", selection)).at("/snippet/id");
    nifi.put(
        "/snippets/" + snippet.asText(),
        Map.of("snippet", Map.of("id", snippet, "parentGroupId", other.id)));
  }

  /** The names of the entities directly in this group. */
  public List<String> names(String kind) {
    return own(kind).stream().map(entity -> entity.at("/component/name").asText()).toList();
  }

  /** Clears the lock that a killed run has left on this group, to save waiting for its lease. */
  public void expireLock() {
    String comments = nifi.get(path()).at("/component/comments").asText();
    nifi.edit(path(), Map.of("comments", ParentLock.withoutClaim(comments)));
  }

  /** Stops all processors and ports. */
  @Override
  public void close() {
    schedule("", "STOPPED");
  }

  private void schedule(String what, String state) {
    nifi.put("/flow" + path() + what, Map.of("id", id, "state", state));
  }

  private List<JsonNode> components() {
    return Stream.concat(all("processors").stream(), services().stream()).toList();
  }

  private static JsonNode only(List<JsonNode> entities, String name) {
    List<JsonNode> named =
        entities.stream().filter(it -> it.at("/component/name").asText().equals(name)).toList();
    assertThat(named.size()).as("components named " + name).isOne();
    return named.get(0);
  }
}
