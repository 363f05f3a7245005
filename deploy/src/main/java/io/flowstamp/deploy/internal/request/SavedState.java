package io.flowstamp.deploy.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How far the feeds of one parent had read when they were stopped, as {@code state save} writes it.
 *
 * @param server the address that it was read from
 * @param flows by their names
 */
public record SavedState(String project, String server, Map<String, Flow> flows) {
  private static final int FORMAT = 1;

  /**
   * One feed or shared flow.
   *
   * @param reads digests of what its stateful components read
   * @param components those that hold state
   */
  public record Flow(Set<String> reads, List<Reader> components) {
    /** Tells this state of the flow from any other. */
    public String digest() {
      return Digests.brief(components.toString());
    }
  }

  /**
   * One component.
   *
   * @param place as messages name it, by which it is found again
   * @param lacking why its state is not in the file; empty if it is
   */
  public record Reader(
      ComponentRef ref,
      String place,
      String identifier,
      String type,
      ComponentState state,
      String lacking) {
    /** The same without a state that holds a secret, which no file may. */
    public Reader forFile() {
      return state.masked().equals(state)
          ? this
          : new Reader(
              ref,
              place,
              identifier,
              type,
              ComponentState.NONE,
              "its state may hold a secret, and was not saved");
    }
  }

  /** The file's content. */
  public byte[] bytes() {
    List<Object> all = new ArrayList<>();
    flows.forEach(
        (name, flow) ->
            all.add(
                ImmutableMap.of(
                    "name",
                    name,
                    "reads",
                    new TreeSet<>(flow.reads()),
                    "components",
                    Lists.transform(flow.components(), SavedState::fields))));
    Tree json =
        Tree.of(
            ImmutableMap.of(
                "flowstampState", FORMAT, "project", project, "server", server, "feeds", all));
    return (Json.write(json, new DefaultPrettyPrinter()) + "\n").getBytes(UTF_8);
  }

  private static Map<String, Object> fields(Reader it) {
    return ImmutableMap.of(
        "component",
        it.place(),
        "type",
        it.type(),
        "identifier",
        it.identifier(),
        "path",
        it.ref().path(),
        "cluster",
        it.state().cluster(),
        "local",
        it.state().local(),
        "lacking",
        it.lacking());
  }

  /**
   * Reads a file.
   *
   * @throws FlowstampException if it is none of this release's, or another project's
   */
  public static SavedState read(Path file, Owner owner) {
    Tree json = Json.read(file.toString(), Limits.read(file));
    String format = json.get("flowstampState").text();
    if (!format.equals(String.valueOf(FORMAT)) || json.get("feeds").shape() != Tree.Shape.LIST) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT,
          Location.of(file.toString()),
          format.matches("\\d+") && !format.equals(String.valueOf(FORMAT))
              ? "a later release of Flowstamp has saved this state; use that release"
              : "this is no file of flowstamp state save");
    }
    String project = json.get("project").text();
    if (!owner.project().isEmpty() && !owner.isProject(project)) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          Location.of(file.toString()),
          "this is the state of the project %s; if that was renamed to this one, write formerly: %1$s in flowstamp.yaml"
              .formatted(project));
    }
    Map<String, Flow> flows = new LinkedHashMap<>();
    for (Tree flow : json.get("feeds").items()) {
      flows.put(
          flow.get("name").text(),
          new Flow(
              flow.get("reads").items().stream().map(Tree::text).collect(toSet()),
              flow.get("components").items().stream().map(it -> reader(it, file)).toList()));
    }
    return new SavedState(project, json.get("server").text(), flows);
  }

  private static Reader reader(Tree json, Path file) {
    ComponentRef ref =
        ComponentRef.parse(Stream.of(json.get("path").text())).stream()
            .findFirst()
            .orElseThrow(
                () ->
                    new FlowstampException(
                        Kind.MALFORMED_INPUT,
                        Location.of(file.toString(), json.line()),
                        "this component lacks its path; save the state again"));
    Map<String, Map<String, String>> local =
        new TreeMap<>(Maps.transformValues(json.get("local").fields(), SavedState::texts));
    return new Reader(
        ref,
        json.get("component").text(),
        json.get("identifier").text(),
        json.get("type").text(),
        ComponentState.whole(texts(json.get("cluster")), local),
        json.get("lacking").text());
  }

  private static Map<String, String> texts(Tree object) {
    return new TreeMap<>(Maps.transformValues(object.fields(), Tree::text));
  }
}
