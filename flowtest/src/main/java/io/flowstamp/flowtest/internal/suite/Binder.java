package io.flowstamp.flowtest.internal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.flowstamp.flowtest.internal.circuit.Circuit;
import io.flowstamp.flowtest.internal.circuit.Names;
import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.flowtest.internal.circuit.NodeProperties;
import io.flowstamp.flowtest.internal.file.TestFile;
import io.flowstamp.flowtest.internal.file.TestFile.Case;
import io.flowstamp.flowtest.internal.file.TestFile.Section;
import io.flowstamp.flowtest.internal.file.TestLimits;
import io.flowstamp.flowtest.internal.suite.Trial.Expectation;
import io.flowstamp.flowtest.internal.suite.Trial.Match;
import io.flowstamp.flowtest.internal.suite.Trial.Place;
import io.flowstamp.flowtest.internal.suite.Trial.Sample;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Tree.Shape;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Binds the cases of one file to one feed. */
final class Binder {
  /**
   * The processors that make FlowFiles take attributes as properties, beside these of their own.
   */
  private static final Pattern RESERVED =
      Pattern.compile(
          "uuid|\\s*|File Size|Batch Size|Data Format|Unique FlowFiles|Custom Text|Character Set"
              + "|Mime Type|generate-ff-custom-text|character-set|mime-type|retry-attribute"
              + "|maximum-retries|penalize-retries|reuse-mode|Retry Attribute|Maximum Retries"
              + "|Penalize Retries|Reuse Mode|Fail on Non-?numerical Overwrite");

  private final TestFile file;
  private final Circuit circuit;
  private final TestTexts texts;
  private final DataFiles data;
  private final Consumer<Problem> mistakes;

  Binder(
      TestFile file, Circuit circuit, TestTexts texts, DataFiles data, Consumer<Problem> mistakes) {
    this.file = file;
    this.circuit = circuit;
    this.texts = texts;
    this.data = data;
    this.mistakes = mistakes;
  }

  /** The trial, which is whole only if no mistake was handed over. */
  Trial bind(Case written) {
    List<Sample> given = new ArrayList<>();
    List<Sample> mocks = new ArrayList<>();
    List<Expectation> expected = new ArrayList<>();
    List<Node> real = new ArrayList<>();
    written.given().forEach(it -> at(it.step(), () -> samples(it, false, given::add)));
    written.mocks().forEach(it -> at(it.step(), () -> samples(it, true, mocks::add)));
    written.expect().forEach(it -> at(it.step(), () -> expected.add(expectation(it))));
    written.real().forEach(it -> at(it, () -> real.add(real(it, mocks))));
    if (Stream.concat(given.stream(), mocks.stream()).mapToLong(Sample::size).sum()
        > TestLimits.SENT_BYTES) {
      mistakes.accept(
          Problem.of(
              Kind.LIMIT_EXCEEDED,
              written.origin(),
              "the contents under given and mock are past the limit of %d MB for a case"
                  .formatted(TestLimits.SENT_BYTES >> 20)));
    }
    Masking masking = Masking.BY_FORM.with(circuit.credentials()).with(texts.credentials());
    return new Trial(
        written.name(),
        written.origin(),
        written.timeout(),
        circuit,
        given,
        mocks,
        expected,
        real,
        masking,
        texts.takeLacking());
  }

  /** Traces whatever goes wrong to a line of the file. */
  private void at(Tree part, Runnable binding) {
    try {
      binding.run();
    } catch (FlowstampException e) {
      for (Problem problem : e.problems()) {
        Location own = problem.origin();
        boolean ofFile =
            problem.kind() == Kind.UNREADABLE_INPUT || problem.kind() == Kind.LIMIT_EXCEEDED;
        mistakes.accept(
            (ofFile && own != null ? problem.within(own.file()) : problem).from(file.at(part)));
      }
    }
  }

  private void samples(Section section, boolean mock, Consumer<Sample> samples) {
    Place place = place(section.step());
    Node step = place.step();
    if (mock && (step.sort() != Sort.PROCESSOR || circuit.isSource(step))) {
      throw mistake("only a processor that FlowFiles reach can answer; use given for this step");
    }
    for (Tree item : section.flowFiles()) {
      at(
          item,
          () -> {
            Map<String, String> attributes = new LinkedHashMap<>();
            item.get("attributes")
                .forEachField((name, value) -> attribute(name, value, mock, attributes));
            String relationship = relationship(place, item.get("relationship"));
            samples.accept(
                new Sample(step, relationship, content(item), attributes, TestFile.count(item)));
          });
    }
  }

  private void attribute(String written, Tree value, boolean mock, Map<String, String> into) {
    String name = texts.resolve(written);
    String text = texts.resolve(value.text());
    if (RESERVED.matcher(name).matches()) {
      throw mistake("a test cannot set an attribute named \"" + name + "\"");
    } else if (mock && text.isBlank()) {
      throw mistake("a mock cannot set the attribute " + name + " to a blank text");
    }
    into.put(name, text);
  }

  private String relationship(Place place, Tree written) {
    Node step = place.step();
    if (!written.isNothing() && place.relationship().isPresent()) {
      throw mistake("the relationship follows the step's name already; keep one");
    } else if (!written.isNothing()) {
      return relationship(step, texts.resolve(written.text()));
    }
    return place
        .relationship()
        .or(() -> circuit.usualRelationship(step))
        .orElseThrow(
            () ->
                circuit.relationships(step).isEmpty()
                    ? mistake("no connection leaves " + step.name())
                    : mistake("say by which relationship it leaves " + step.name() + choice(step)));
  }

  private String relationship(Node step, String name) {
    Set<String> known = circuit.relationships(step);
    if (step.sort() != Sort.PROCESSOR) {
      throw mistake(step.element() + " has no relationships; leave that out");
    } else if (!known.contains(name)) {
      String offer = Nearest.offer(name, known);
      throw mistake(
          "%s neither connects nor terminates a relationship %s%s"
              .formatted(step.name(), name, offer.isEmpty() ? choice(step) : offer));
    }
    return name;
  }

  private String choice(Node step) {
    return "; it has " + String.join(", ", circuit.relationships(step));
  }

  private Optional<byte[]> content(Tree item) {
    if (!item.get("file").isNothing()) {
      return Optional.of(data.read(file.path(), texts.resolve(item.get("file").text())));
    }
    return Optional.of(item.get("content"))
        .filter(it -> !it.isNothing())
        .map(it -> texts.resolve(it.text()).getBytes(UTF_8));
  }

  private Expectation expectation(Section section) {
    Place place = place(section.step());
    if (place.relationship().isEmpty() && circuit.isSource(place.step())) {
      throw mistake("no connection leads to " + place.step().name() + ", so nothing can arrive");
    }
    List<Match> matches = new ArrayList<>();
    for (Tree item : section.flowFiles()) {
      at(item, () -> matches.addAll(Collections.nCopies(TestFile.count(item), match(place, item))));
    }
    return new Expectation(place, file.at(section.step()), matches);
  }

  private Match match(Place place, Tree item) {
    Tree contains = item.get("contains");
    return new Match(
        content(item),
        Optional.of(item.get("json")).filter(it -> it.shape() != Shape.ABSENT).map(this::json),
        (contains.isNothing() || contains.isContainer() ? contains.items() : List.of(contains))
            .stream().map(it -> texts.resolve(it.text())).toList(),
        values(item.get("attributes"), name -> name),
        values(item.get("properties"), name -> propertyKey(place, name)));
  }

  private String json(Tree written) {
    return written.shape() == Shape.TEXT
        ? CanonicalJson.of(texts.resolve(written.text()).getBytes(UTF_8))
        : CanonicalJson.of(written, texts::resolve);
  }

  private Map<String, Optional<String>> values(Tree mapping, UnaryOperator<String> key) {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    mapping.forEachField(
        (name, value) ->
            values.put(
                key.apply(texts.resolve(name)),
                value.isNothing() ? Optional.empty() : Optional.of(texts.resolve(value.text()))));
    return values;
  }

  private String propertyKey(Place place, String name) {
    if (place.relationship().isPresent() || place.step().sort() != Sort.PROCESSOR) {
      throw mistake("properties are those of the processor at which a FlowFile arrives");
    }
    NodeProperties properties = place.step().properties();
    String key =
        properties
            .key(name)
            .orElseThrow(
                () ->
                    mistake(
                        "%s has no property %s%s"
                            .formatted(
                                place.step().name(),
                                name,
                                Nearest.offer(name, properties.names()))));
    if (properties.isSecret(key)) {
      throw new FlowstampException(Kind.SECRET_LEAK, "", name + " is a secret; expect another");
    }
    return key;
  }

  private Node real(Tree written, List<Sample> mocks) {
    Node node = node(texts.resolve(written.text()));
    if (node.sort() != Sort.PROCESSOR && node.sort() != Sort.SERVICE) {
      throw mistake("only a processor or a service can be real");
    } else if (circuit.isSource(node)) {
      throw mistake(node.name() + " is a source, and none runs in a test; use given for it");
    } else if (mocks.stream().anyMatch(mock -> mock.step().equals(node))) {
      throw mistake(node.name() + " has a mock too; keep one");
    }
    return node;
  }

  /** A name may hold colons itself, so the longest that fits wins. */
  private Place place(Tree written) {
    String text = texts.resolve(written.text());
    int end = text.length();
    while (end > 0 && circuit.names().find(text.substring(0, end)).isEmpty()) {
      end = text.lastIndexOf(':', end - 1);
    }
    Node step = node(end > 0 ? text.substring(0, end) : text.replaceFirst(":[^:]*$", ""));
    if (step.sort() == Sort.SERVICE) {
      throw mistake(step.name() + " is a service; name a processor or a port");
    }
    return end == text.length()
        ? Place.before(step)
        : Place.after(step, relationship(step, text.substring(end + 1).strip()));
  }

  private Node node(String name) {
    Names names = circuit.names();
    List<Node> found = names.find(name);
    if (found.size() > 1) {
      throw new FlowstampException(
          Kind.AMBIGUOUS_MATCH,
          "",
          "%d steps are named %s; write %s"
              .formatted(
                  found.size(), name, found.stream().map(names::of).collect(joining(" or "))));
    } else if (found.isEmpty()) {
      List<String> known = circuit.nodes().stream().map(names::of).toList();
      throw mistake("the flow has no step named " + name + Nearest.offer(name, known));
    }
    return found.get(0);
  }

  private static FlowstampException mistake(String message) {
    return new FlowstampException(Kind.MALFORMED_INPUT, "", message);
  }
}
