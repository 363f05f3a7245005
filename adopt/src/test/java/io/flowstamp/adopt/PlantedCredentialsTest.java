package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.chain;
import static io.flowstamp.adopt.Sketch.group;
import static io.flowstamp.adopt.Sketch.node;
import static io.flowstamp.adopt.Sketch.processor;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plants a credential in each text of a flow in turn, in a form that the seed picks. */
class PlantedCredentialsTest {
  private static final String SECRET = "Hunter2x9";
  private static final long SEED = Long.getLong("seed", 1);
  private static final List<String> FORMS =
      List.of(
          "postgresql://etl:%s@db/x",
          "curl -u svc:%s -s",
          "mysql -p%s sales",
          "password: %s",
          "The password is %s, ask Ops",
          "https://h/v1?api_key=%s",
          "{\"client_secret\": \"%s\"}",
          "<actions><attribute>db.password</attribute><id>1</id><value>%s</value></actions>");

  /** What holds a flow together, and no person types. */
  private static final Pattern STRUCTURE =
      Pattern.compile(".*/(identifier|groupIdentifier|id|groupId|componentType|type)");

  @TempDir Path folder;

  private static ObjectNode load(String table) {
    ObjectNode pool = Sketch.service("Pool", "DB", "URL", "jdbc:h2:mem").put("comments", "shared");
    ObjectNode get = processor("GetFile", "Fetch", "Input Directory", "/in/" + table);
    ObjectNode set = processor("UpdateAttribute", "Tag", "tag", "#{tag}", "Pool", Sketch.id(pool));
    set.put("annotationData", "<criteria/>").put("comments", "tags").put("fieldOfALaterNifi", "x");
    set.withArray("autoTerminatedRelationships").add("failure");
    ObjectNode load = chain("Load " + table, get, set).put("parameterContextName", "All");
    load.put("comments", "loads").putObject("variables").put("zone", "eu");
    load.withObject("/connections/0/source").put("name", "Fetch").put("comments", "");
    load.withArray("remoteProcessGroups")
        .add(
            node("REMOTE_PROCESS_GROUP", "Far")
                .put("targetUri", "http://127.0.0.1/nifi")
                .put("targetUris", "http://127.0.0.1/nifi")
                .put("comments", "far"));
    return Sketch.add(
        load, pool, node("LABEL", "").put("label", "note"), node("FUNNEL", ""), group("Inner"));
  }

  private static ObjectNode flow(ObjectNode top) {
    ObjectNode flow = Sketch.context(Sketch.flow(top), "All", "tag", "t");
    flow.withObject("/parameterContexts/All").put("description", "for all");
    flow.withObject("/parameterContexts/All/parameters/0").put("description", "a tag");
    return flow;
  }

  private static Stream<String> texts(JsonNode json, String path) {
    if (json.isTextual()) {
      return STRUCTURE.matcher(path).matches() ? Stream.of() : Stream.of(path);
    }
    return json.isArray()
        ? IntStream.range(0, json.size()).boxed().flatMap(i -> texts(json.get(i), path + "/" + i))
        : json.propertyStream().flatMap(it -> texts(it.getValue(), path + "/" + it.getKey()));
  }

  private static ObjectNode planted(ObjectNode flow, String path) {
    String text =
        FORMS.get(new Random(SEED + path.hashCode()).nextInt(FORMS.size())).formatted(SECRET);
    int slash = path.lastIndexOf('/');
    JsonNode holder = flow.at(path.substring(0, slash));
    String field = path.substring(slash + 1);
    if (holder instanceof ArrayNode list) {
      list.set(Integer.parseInt(field), text);
    } else if (field.equals("*")) {
      ((ObjectNode) holder).put(text, "as a key");
    } else {
      ((ObjectNode) holder).put(field, text);
    }
    return flow;
  }

  static Stream<String> places() {
    return Stream.concat(
        texts(flow(load("a")), ""), Stream.of("/flowContents/processors/1/properties/*"));
  }

  private String assertNothingLeaks(Path project, Supplier<Object> command) throws IOException {
    String said;
    try {
      said = command.get().toString();
    } catch (FlowstampException refusal) {
      said = refusal.getMessage() + refusal.problems();
    }
    assertThat(said).doesNotContainIgnoringCase(SECRET);
    try (Stream<Path> files = Files.walk(Files.createDirectories(project))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(file + Files.readString(file)).doesNotContainIgnoringCase(SECRET);
      }
    }
    return said;
  }

  private void pull(ObjectNode template, ObjectNode download) throws IOException {
    Path project = folder.resolve("project");
    Sketch.write(project.resolve("flows/load.json"), template);
    Sketch.write(project.resolve("feeds.csv"), "feedName\na\n");
    Environment environment =
        Project.load(Sketch.write(project.resolve(Project.FILE), "name: test")).environment();

    Path file = Sketch.write(folder.resolve("download.json"), download);

    assertThat(environment.inventory().feed("a").stamp().failed()).isFalse();
    assertNothingLeaks(project, () -> Puller.into(environment).pull("a", file));
  }

  /** Without it, a pull that refuses everything would pass. */
  @Test
  void aHarmlessEditIsWritten() throws IOException {
    ObjectNode template = flow(load("a"));
    ObjectNode download = template.deepCopy();
    download.withObject("/flowContents/processors/1").put("comments", "quite harmless");

    pull(template, download);

    assertThat(folder.resolve("project/flows/load.json")).content().contains("quite harmless");
  }

  @ParameterizedTest
  @MethodSource("places")
  void pullWritesAndPrintsNoneFromAnEdit(String place) throws IOException {
    ObjectNode template = flow(load("a"));
    pull(template, planted(template.deepCopy(), place));
  }

  @ParameterizedTest
  @MethodSource("places")
  void pullWritesAndPrintsNoneFromWhatIsNew(String place) throws IOException {
    ObjectNode download = planted(flow(load("a")), place);
    ObjectNode top = group("Top", processor("LogMessage", "Log"));
    ObjectNode template = Sketch.flow(top.deepCopy());
    pull(
        template,
        download.set("flowContents", Sketch.add(top, download.withObject("flowContents"))));
  }

  @ParameterizedTest
  @MethodSource("places")
  void extractWritesAndPrintsNone(String place) throws IOException {
    ObjectNode flow = planted(flow(load("a")), place);
    ObjectNode other =
        place.hashCode() % 2 == 0 ? flow(load("b")) : planted(flow(load("b")), place);
    flow.set(
        "flowContents",
        group("Canvas", flow.withObject("flowContents"), other.withObject("flowContents")));
    Extractor copies = Extractor.of(List.of(Sketch.write(folder.resolve("canvas.json"), flow)));
    Path project = folder.resolve("project");

    assertNothingLeaks(project, copies::families);
    String said =
        assertNothingLeaks(project, () -> copies.groups(List.of("Canvas/?*")).extractTo(project));
    if (place.matches(".*/(comments|label|description|annotationData|value|properties/[^*]+)")) {
      assertThat(project.resolve(Project.FILE))
          .as("a key or a mask can stand at %s: %s", place, said)
          .exists();
    }
  }
}
