package io.flowstamp.flowtest.internal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.flowtest.internal.circuit.Circuit;
import io.flowstamp.flowtest.internal.circuit.Circuit.Link;
import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.flowtest.internal.circuit.Safety;
import io.flowstamp.flowtest.internal.file.TestFiles;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Drafts a template's first test file, from its sources and stand-ins. */
public final class FirstTest {
  private static final Pattern ASIDE = Pattern.compile("(?i)unmatched|original");
  private static final Pattern PLAIN = Pattern.compile("\\p{L}[\\p{L}\\d _./-]*(?<! )");

  private final Circuit circuit;
  private final Safety safety;
  private final Set<Node> reached = new HashSet<>();

  private FirstTest(Circuit circuit) {
    this.circuit = circuit;
    this.safety = new Safety(circuit, List.of());
  }

  /**
   * Writes the file, and gives its path.
   *
   * @throws FlowstampException if there is no such template with a feed, or the file exists
   */
  public static Path write(Environment environment, String template) {
    Environment sent = environment.asForetold();
    Circuits circuits = new Circuits(sent.inventory(), sent.descriptors());
    String name = template.replaceFirst("^.*[/\\\\]", "").replaceFirst("\\.(json|xml|zip)$", "");
    List<Member> members = circuits.membersOf(name);
    if (members.isEmpty()) {
      String why =
          circuits.isFlow(name) ? "no feed uses it; list one first" : circuits.noFlow(name);
      throw new FlowstampException(Kind.UNREADABLE_INPUT, template, why);
    }
    Member first = members.get(0);
    String stem = first.isSharedFlow() ? first.sharedName() : first.template().name();
    Path file = TestFiles.folder(environment.project()).resolve(stem + ".yaml");
    if (Files.exists(file)) {
      throw new FlowstampException(
          Kind.UNWRITABLE_OUTPUT, Location.of(file.toString()), "it exists; add a case to it");
    }
    OutputFile.write(file, new FirstTest(circuits.of(first)).text().getBytes(UTF_8), false);
    return file;
  }

  private String text() {
    List<Node> steps = circuit.nodes().stream().filter(it -> it.sort() != Sort.SERVICE).toList();
    StringBuilder given = new StringBuilder();
    for (Node source : steps) {
      if (source.stamp() == circuit.tested()
          && circuit.isSource(source)
          && !circuit.from(source).isEmpty()) {
        String sample = "content: example, attributes: {filename: example.txt}";
        given.append(line(source, "[{" + relationship(source, ", ") + sample + "}]", ""));
        follow(source);
      }
    }
    if (given.isEmpty()) {
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT,
          circuit.tested().member().template().name(),
          "no connection leaves a source or an input port of this flow, so no data can pass it");
    }
    StringBuilder mocks = new StringBuilder();
    StringBuilder expect = new StringBuilder();
    for (Node step : steps) {
      Optional<String> why = safety.whyStandIn(step);
      boolean end = step.sort() == Sort.OUTPUT_PORT && circuit.from(step).isEmpty();
      if (!circuit.isSource(step) && (why.isPresent() || end)) {
        expect.append(line(step, reached.contains(step) ? "[{}]" : "[]", why.orElse("")));
        mocks.append(answers(step) ? line(step, "{" + relationship(step, "") + "}", "") : "");
      }
    }
    return """
        # A first guess. Give real data, and say in each {} what must arrive: content, file, json,
        # contains, attributes or properties.
        %scases:
          - name: a FlowFile goes the usual way
            given:
        %s%s    expect:
        %s"""
        .formatted(
            circuit.tested().member().feed().isPresent()
                ? "# It runs for the first feed; feeds: '*' takes all.\n"
                : "",
            given,
            mocks.isEmpty() ? "" : "    mock:\n" + mocks,
            expect.isEmpty() ? lastSteps(steps) : expect);
  }

  /** A flow without stand-ins ends in relationships that are terminated. */
  private String lastSteps(List<Node> steps) {
    return steps.stream()
        .filter(step -> reached.contains(step) && circuit.from(step).isEmpty())
        .map(step -> line(step, "[{}]", ""))
        .collect(joining());
  }

  private void follow(Node step) {
    for (Link link : circuit.from(step)) {
      Node next = link.to();
      if (link.relationships().contains(way(step)) && reached.add(next)) {
        if (safety.whyStandIn(next).isEmpty() || answers(next)) {
          follow(next);
        }
      }
    }
  }

  private boolean answers(Node step) {
    return step.sort() == Sort.PROCESSOR
        && !step.isDisabled()
        && !isMishap(way(step))
        && circuit.connected(step).contains(way(step));
  }

  /** The relationship that good data most likely takes. */
  private String way(Node step) {
    return circuit
        .usualRelationship(step)
        .filter(it -> !isMishap(it))
        .or(
            () ->
                circuit.relationships(step).stream().min(Comparator.comparing(FirstTest::isMishap)))
        .orElse("");
  }

  private static boolean isMishap(String relationship) {
    return Relationships.isFailure(relationship) || ASIDE.matcher(relationship).find();
  }

  private String relationship(Node step, String after) {
    return way(step).isEmpty() ? "" : "relationship: " + quoted(way(step)) + after;
  }

  private String line(Node step, String value, String standIn) {
    String comment = standIn.isEmpty() ? "" : "  # a stand-in: " + standIn.replaceAll("\\R", " ");
    return "      " + quoted(circuit.names().of(step)) + ": " + value + comment + "\n";
  }

  private static String quoted(String text) {
    boolean plain = PLAIN.matcher(text).matches() && !text.equalsIgnoreCase("null");
    return plain ? text : Json.write(Tree.of(text));
  }
}
