package io.flowstamp.deploy.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableListMultimap;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.SaveKey;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.plan.Step.Verify;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.request.Mandate;
import io.flowstamp.deploy.internal.request.Owner;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.Parents;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Project;
import io.flowstamp.resolve.Option;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A project in a folder, and the answers of a server that holds whatever was uploaded to it. */
final class Stage {
  static final Path RECORDED = Path.of("src/test/resources/io/flowstamp/deploy/v010");
  static final Descriptors TYPES = Descriptors.load(List.of(RECORDED.resolve("server/types.json")));
  static final String PARENT = "parent-id";

  final ObjectNode parent =
      RestJson.object().put("identifier", "parent").put("instanceIdentifier", PARENT);
  final Map<String, ObjectNode> contexts = new TreeMap<>();
  final ArrayNode services = RestJson.object().putArray("services");
  final Map<String, String> runStatus = new HashMap<>();
  final Map<String, Integer> queued = new HashMap<>();
  final Set<String> versioned = new HashSet<>();
  final Map<String, String> variables = new HashMap<>();
  String version = "2.3.0";
  boolean hiddenContext;
  private final List<Entry> entries = new ArrayList<>();
  private final Path dir;

  Stage(Path dir) {
    this.dir = dir;
    write("flowstamp.yaml", "name: acme\n");
    feeds("feedName,category", "a,misc");
    template(Draft.listing("1-"));
  }

  static Catalog catalog(String version) {
    ImmutableListMultimap.Builder<String, Tree> bundles = ImmutableListMultimap.builder();
    Tree bundle =
        Tree.of(Map.of("group", "org.apache.nifi", "artifact", "nar", "version", version));
    TYPES.typeNames().forEach(type -> bundles.put(type, bundle));
    String manifest =
        new String(Limits.read(RECORDED.resolve("server/types.json")), UTF_8)
            .replace("2.3.0", version);
    return new Catalog(
        NifiTarget.of(Descriptors.parse("types", manifest.getBytes(UTF_8))), bundles.build());
  }

  Stage write(String file, String text) {
    try {
      Files.createDirectories(dir.resolve(file).getParent());
      Files.writeString(dir.resolve(file), text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Stage template(Draft draft) {
    return write("flows/load.json", draft.json.toString());
  }

  Stage feeds(String... lines) {
    return write("feeds.csv", String.join("\n", lines) + "\n");
  }

  Stage config(String... lines) {
    return write("application.properties", String.join("\n", lines) + "\n");
  }

  Inventory inventory(boolean dry) {
    return Project.load(dir)
        .environment()
        .withDescriptors(TYPES)
        .withConfig(config -> config.environment(variables::get))
        .withSettings(it -> dry ? it.with(Option.WITHOUT_SECRETS) : it)
        .withSettings(it -> it.withSecrets(true).toJson(true))
        .inventory();
  }

  Map<String, FlowPlan> plans(Inventory inventory, RunOption... choices) {
    Map<String, FlowPlan> plans = new LinkedHashMap<>();
    FlowPlan.sharing(Planner.plan(request(inventory), state(), Set.of(choices)))
        .forEach(it -> plans.put(it.id().toString(), it));
    return plans;
  }

  Map<String, FlowPlan> plans(RunOption... choices) {
    return plans(inventory(List.of(choices).contains(RunOption.DRY_RUN)), choices);
  }

  /** The plan of the feed {@code misc/a}. */
  FlowPlan plan(RunOption... choices) {
    return plans(choices).get("misc/a");
  }

  static ComponentRef processor(String id) {
    return new ComponentRef(Sort.PROCESSOR, id);
  }

  /** The simple names of a plan's steps. */
  static List<String> steps(FlowPlan plan) {
    return plan.steps().stream().map(it -> it.getClass().getSimpleName()).toList();
  }

  /** Does what the uploads among the plans would. */
  Stage deploy() {
    ServerState before = state();
    for (FlowPlan plan : Planner.plan(request(inventory(false)), before, Set.of())) {
      assertThat(plan.problems()).noneMatch(Problem::isError);
      plan.steps(SaveKey.class)
          .forEach(
              it ->
                  hold(
                      RestJson.of(
                          Map.of(
                              "name",
                              Seal.CONTEXT,
                              "parameters",
                              before.seal().context().parameters().values().stream()
                                  .map(Parameter::fields)
                                  .toList()))));
      plan.steps(Upload.class).forEach(this::upload);
      for (Verify verify :
          plan.steps(Upload.class).isEmpty() ? List.<Verify>of() : plan.steps(Verify.class)) {
        LiveGroup group = state().at(plan.id().path()).get(0);
        ReadBack.Result read =
            verify.readBack().check(group.definition(), it -> true, (it, key) -> false);
        record(verify.readBack().entry().with(read.definition()).in(group.id()));
      }
    }
    return this;
  }

  /** Puts an entry into the record, in place of that of its group. */
  Stage record(Entry entry) {
    entries.removeIf(it -> it.groupId().equals(entry.groupId()));
    entries.add(entry);
    ObjectNode label =
        parent
            .putArray("labels")
            .addObject()
            .put("identifier", "record")
            .put("instanceIdentifier", "record-id");
    label.set("style", RestJson.of(ParentRecord.in(PARENT, List.of()).with(entries).style()));
    return this;
  }

  /** Takes the record away, as by deleting its label. */
  Stage loseRecord() {
    entries.clear();
    parent.remove("labels");
    return this;
  }

  /** Takes all that was deployed off the server. */
  Stage clear() {
    parent.remove("processGroups");
    return loseRecord();
  }

  private void upload(Upload upload) {
    ObjectNode snapshot =
        RestJson.read(Trees.bytes(upload.snapshot()), Kind.MALFORMED_INPUT, "", "");
    upload.contexts().forEach(name -> hold(snapshot.path("parameterContexts").path(name)));
    ObjectNode folder = parent;
    for (String name : LiveGroup.above(upload.path())) {
      folder = folder(folder, name);
    }
    folder
        .withArrayProperty("processGroups")
        .add(imported((ObjectNode) snapshot.get("flowContents"), String.join("/", upload.path())));
  }

  /** A group as the server would export it, with ids that start with this name. */
  static ObjectNode imported(ObjectNode group, String name) {
    String prefix = name.replace('/', '-') + "-";
    group.put("instanceIdentifier", prefix + "group");
    for (JsonNode list : group) {
      for (JsonNode child : list.isArray() ? list : List.<JsonNode>of()) {
        ObjectNode component = (ObjectNode) child;
        component.put(
            "instanceIdentifier",
            prefix + component.path("identifier").asText().replaceFirst("^\\d-", ""));
        for (String end :
            component.has("source") ? List.of("source", "destination") : List.<String>of()) {
          ObjectNode json = component.withObjectProperty(end);
          json.put(
              "instanceIdentifier", prefix + json.path("id").asText().replaceFirst("^\\d-", ""));
        }
        if (component.get("properties") instanceof ObjectNode properties) {
          properties.properties().removeIf(it -> it.getValue().asText().startsWith("s3cret"));
        }
      }
    }
    return group;
  }

  ObjectNode folder(ObjectNode outer, String name) {
    ArrayNode groups = outer.withArrayProperty("processGroups");
    return (ObjectNode)
        groups
            .valueStream()
            .filter(it -> it.path("name").asText().equals(name))
            .findFirst()
            .orElseGet(
                () ->
                    groups
                        .addObject()
                        .put("name", name)
                        .put("identifier", name)
                        .put("instanceIdentifier", name + "-id"));
  }

  /** The group of a feed in {@code misc}. */
  ObjectNode group(String feed) {
    return folder(folder(parent, "misc"), feed);
  }

  /** Edits a property of {@code misc/a} as a person would. */
  Stage edit(String component, String property, String value) {
    Draft.named(group("a"), component).withObjectProperty("properties").put(property, value);
    return this;
  }

  /** Puts a context of a flow definition on the server. */
  ObjectNode hold(JsonNode context) {
    String name = context.path("name").asText();
    ObjectNode component = RestJson.object().put("name", name);
    for (JsonNode it : context.path("parameters")) {
      ObjectNode parameter = it.deepCopy();
      boolean masked = it.path("sensitive").asBoolean() && it.hasNonNull("value");
      component
          .withArrayProperty("parameters")
          .addObject()
          .set("parameter", masked ? parameter.put("value", "********") : parameter);
    }
    contexts.put(name, component);
    return component;
  }

  ServerState state() {
    ObjectNode download = RestJson.object().set("flowContents", parent);
    ObjectNode listing = RestJson.object();
    contexts.forEach(
        (name, component) -> {
          ObjectNode bound = component.deepCopy();
          groups(parent)
              .filter(it -> it.path("parameterContextName").asText().equals(name))
              .forEach(
                  it ->
                      bound
                          .withArrayProperty("boundProcessGroups")
                          .addObject()
                          .set("id", it.get("instanceIdentifier")));
          listing
              .withArrayProperty("parameterContexts")
              .addObject()
              .put("id", name)
              .set("component", bound);
          download
              .withObjectProperty("parameterContexts")
              .putObject(name)
              .put("name", name)
              .putArray("parameters")
              .addAll(component.findValues("parameter"));
        });
    if (hiddenContext) {
      listing.withArrayProperty("parameterContexts").addObject().put("id", "hidden");
    }
    FlowDefinition flow =
        FlowDefinition.parse("download", download.toString().getBytes(UTF_8), TYPES);
    JsonNode status =
        RestJson.of(Map.of("processGroupStatus", Map.of("aggregateSnapshot", status(parent))));
    return ServerState.of(
        catalog(version),
        new Parent(PARENT, "prod", List.of()),
        Parents.of(flow),
        Activity.of(status),
        Entity.listed(Sort.SERVICE, RestJson.object().set("controllerServices", services)),
        Entity.listed(Sort.PARAMETER_CONTEXT, listing));
  }

  private static Stream<JsonNode> groups(JsonNode group) {
    return Stream.concat(
        Stream.of(group), group.path("processGroups").valueStream().flatMap(Stage::groups));
  }

  private ObjectNode status(JsonNode group) {
    String id = group.path("instanceIdentifier").asText();
    ObjectNode status =
        RestJson.object().put("id", id).put("flowFilesQueued", queued.getOrDefault(id, 0));
    status.put("versionedFlowState", versioned.contains(id) ? "UP_TO_DATE" : null);
    for (String sort : List.of("processor", "connection")) {
      for (JsonNode it : group.path(sort + "s")) {
        String own = it.path("instanceIdentifier").asText();
        status
            .withArrayProperty(sort + "StatusSnapshots")
            .addObject()
            .putObject(sort + "StatusSnapshot")
            .put("id", own)
            .put("runStatus", runStatus.getOrDefault(own, "Stopped"))
            .put("flowFilesQueued", queued.getOrDefault(own, 0));
      }
    }
    group
        .path("processGroups")
        .forEach(
            it ->
                status
                    .withArrayProperty("processGroupStatusSnapshots")
                    .addObject()
                    .set("processGroupStatusSnapshot", status(it)));
    return status;
  }

  /** Has the processors of {@code misc/a} run. */
  Stage running() {
    group("a")
        .path("processors")
        .forEach(it -> runStatus.put(it.path("instanceIdentifier").asText(), "Running"));
    return this;
  }

  /** Records the intent of a plan's first step, as a run that is then killed would. */
  Stage killedAfterMarking(FlowPlan plan) {
    Prepare prepare = plan.steps(Prepare.class).get(0);
    record(prepare.intent().with(prepare.intent().running().owing(prepare.pause())));
    prepare.pause().forEach(it -> runStatus.remove(it.id()));
    return this;
  }

  static WantedState request(Inventory inventory) {
    Mandate mandate =
        new Mandate(
            Mandate.of("prod", "2.3.0").source(),
            new Owner(inventory.owner().orElse(""), List.of(), "", List.of()),
            it -> false,
            List.of(),
            Optional.empty(),
            OptionalInt.empty(),
            Optional.empty());
    return WantedState.of(inventory, TYPES, true, mandate);
  }
}
