package io.flowstamp.nifi.internal.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.Problem;
import java.io.ByteArrayInputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/** Compares each conversion with what the JDK's DOM reads in the template. */
class RealTemplatesTest {
  private static final List<String> KINDS =
      List.of(
          "processGroups",
          "remoteProcessGroups",
          "processors",
          "controllerServices",
          "inputPorts",
          "outputPorts",
          "funnels",
          "labels",
          "connections");

  @Test
  void keepComponentsConnectionsAndValues() throws Exception {
    Path shared = Path.of("../../shared");
    assumeTrue(Files.isDirectory(shared));
    assertThat(compareAll(shared.resolve("corpus")) + compareAll(shared.resolve("kylo")))
        .isGreaterThanOrEqualTo(18);
  }

  private static int compareAll(Path folder) throws Exception {
    int count = 0;
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        if (file.toString().endsWith(".zip")) {
          try (FileSystem zip = FileSystems.newFileSystem(file)) {
            count += compareAll(zip.getPath("/"));
          }
        } else if (file.toString().endsWith(".xml")) {
          compare(file.toUri().toString(), Files.readAllBytes(file));
          count++;
        }
      }
    }
    return count;
  }

  private static void compare(String name, byte[] xml) throws Exception {
    Converted conversion = Converted.of(name, xml, Descriptors.none());
    Node document =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(xml));
    List<String> expected = new ArrayList<>();
    List<String> actual = new ArrayList<>();
    facts(at(document, "template", "snippet").get(0), "", expected);
    facts(new ObjectMapper().readTree(conversion.json()).get("flowContents"), "", actual);
    assertThat(actual).as(name).isNotEmpty().isEqualTo(expected);
    assertThat(conversion.problems()).as(name).noneMatch(Problem::isError);
  }

  private static void facts(Node contents, String parent, List<String> facts) {
    for (String kind : KINDS) {
      for (Node component : at(contents, kind)) {
        String id = parent + "/" + text(component, "id");
        facts.add(
            id + " " + text(component, "source", "id") + text(component, "destination", "id"));
        Node settings = kind.equals("processors") ? at(component, "config").get(0) : component;
        for (Node entry : at(settings, "properties", "entry")) {
          facts.add(text(entry, "key") + "=" + text(entry, "value"));
        }
        at(component, "contents").forEach(inner -> facts(inner, id, facts));
      }
    }
  }

  private static void facts(JsonNode group, String parent, List<String> facts) {
    for (String kind : KINDS) {
      for (JsonNode component : group.path(kind)) {
        String id = parent + "/" + component.get("identifier").asText();
        facts.add(
            id
                + " "
                + component.at("/source/id").asText()
                + component.at("/destination/id").asText());
        component
            .path("properties")
            .forEachEntry(
                (key, value) -> facts.add(key + "=" + withoutParameters(value.asText(""))));
        facts(component, id, facts);
      }
    }
  }

  private static String withoutParameters(String value) {
    return value.replaceAll("(\\w+):replaceNull\\(\\$\\{#\\{\\1}}\\)", "$1");
  }

  private static String text(Node from, String... path) {
    return at(from, path).stream().map(Node::getTextContent).findFirst().orElse("");
  }

  private static List<Node> at(Node from, String... path) {
    Stream<Node> nodes = Stream.of(from);
    for (String name : path) {
      nodes =
          nodes
              .map(Node::getChildNodes)
              .flatMap((NodeList all) -> IntStream.range(0, all.getLength()).mapToObj(all::item))
              .filter(node -> node.getNodeName().equals(name));
    }
    return nodes.toList();
  }
}
