package io.flowstamp.review;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder with a project, and the small flows that go into it. */
public record Repo(Path folder) {
  static final String PUT_FILE = "org.apache.nifi.processors.standard.PutFile";
  static final String LIST_FILE = "org.apache.nifi.processors.standard.ListFile";
  static final String POOL = "org.apache.nifi.dbcp.DBCPConnectionPool";

  /** A project with three feeds and no flow yet. */
  public static Repo in(Path folder) {
    return new Repo(folder)
        .file("flowstamp.yaml", "name: acme", "environments: {prod: {}}")
        .file("application.properties")
        .file("feeds.csv", "feedName", "a", "b", "c");
  }

  /** Writes a file. */
  public Repo file(String name, String... lines) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.write(folder.resolve(name), List.of(lines));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Repo config(String... lines) {
    return file("application.properties", lines);
  }

  Repo flow(String name, Part top) {
    return flow(name, top, Map.of());
  }

  /** Writes a flow, with the contexts of these names and parameters. */
  public Repo flow(String name, Part top, Map<String, Map<String, String>> contexts) {
    return file(name, json(top, contexts));
  }

  static String json(Part top, Map<String, Map<String, String>> contexts) {
    Map<String, Object> all = new TreeMap<>();
    contexts.forEach(
        (name, values) ->
            all.put(
                name,
                Map.of(
                    "name",
                    name,
                    "parameters",
                    new TreeMap<>(values)
                        .entrySet().stream()
                            .map(it -> Map.of("name", it.getKey(), "value", it.getValue()))
                            .toList())));
    return new ObjectMapper()
        .valueToTree(ImmutableMap.of("flowContents", top.json(), "parameterContexts", all))
        .toPrettyString();
  }

  /** Its only environment, with no variables. */
  public Environment environment() {
    return Project.load(folder).environment().withConfig(it -> it.environment(name -> null));
  }

  /** The review of this project against another. */
  public Review against(Repo base) {
    return Review.of(environment(), base.folder.toString());
  }

  /** A part of a flow, in the list of its group that it belongs in. Each has a new identifier. */
  public record Part(String list, Map<String, Object> json) {
    /** This part with one more field. */
    public Part with(String field, Object value) {
      json.put(field, value);
      return this;
    }

    /** Its identifier. */
    public String id() {
      return (String) json.get("identifier");
    }
  }

  /** A part with no more than a name. */
  public static Part part(String list, String name) {
    return new Part(list, new LinkedHashMap<>())
        .with("identifier", UUID.randomUUID().toString())
        .with("name", name);
  }

  static Part processor(String type, String name, Map<String, String> properties) {
    return part("processors", name)
        .with("type", type)
        .with("schedulingPeriod", "1 sec")
        .with("autoTerminatedRelationships", List.of("success"))
        .with("properties", properties);
  }

  /** A PutFile. */
  public static Part put(String name, String directory) {
    return processor(PUT_FILE, name, Map.of("Directory", directory));
  }

  /** A connection pool. */
  public static Part pool(String name, Map<String, String> properties) {
    return part("controllerServices", name).with("type", POOL).with("properties", properties);
  }

  /** A connection. */
  public static Part link(Part from, Part to) {
    return part("connections", "")
        .with("source", Map.of("id", from.id()))
        .with("destination", Map.of("id", to.id()))
        .with("backPressureObjectThreshold", 10000)
        .with("selectedRelationships", List.of("success"));
  }

  /** A group of parts. */
  public static Part group(String name, Part... parts) {
    Part group = part("processGroups", name);
    Stream.of(parts)
        .collect(
            Collectors.groupingBy(Part::list, Collectors.mapping(Part::json, Collectors.toList())))
        .forEach(group::with);
    return group;
  }
}
