package io.flowstamp.flowtest.internal.suite;

import io.flowstamp.flowtest.internal.circuit.Circuit;
import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.problem.Location;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One case for one feed.
 *
 * @param origin where the case is written
 * @param given what steps put out, in order
 * @param mocks what steps put out for each FlowFile that reaches them
 * @param real what may reach out
 * @param masking knows the credentials that its flows and its own texts read
 * @param lacking the placeholders of its texts whose credential is not at hand
 */
public record Trial(
    String name,
    Location origin,
    Duration timeout,
    Circuit circuit,
    List<Sample> given,
    List<Sample> mocks,
    List<Expectation> expected,
    List<Node> real,
    Masking masking,
    List<String> lacking) {

  /**
   * A FlowFile that a step puts out.
   *
   * @param content empty if the test gives none
   * @param count how many of them
   */
  public record Sample(
      Node step,
      String relationship,
      Optional<byte[]> content,
      Map<String, String> attributes,
      int count) {

    /** The bytes of its content. */
    public long size() {
      return content.map(it -> it.length).orElse(0);
    }
  }

  /**
   * Where FlowFiles are looked at.
   *
   * @param relationship by which they leave the step; empty for those that arrive at it
   */
  public record Place(Node step, Optional<String> relationship) {
    /** What arrives at a step. */
    public static Place before(Node step) {
      return new Place(step, Optional.empty());
    }

    /** What leaves a step by a relationship. */
    public static Place after(Node step, String relationship) {
      return new Place(step, Optional.of(relationship));
    }
  }

  /** Exactly the FlowFiles of one place, in any order. */
  public record Expectation(Place place, Location origin, List<Match> flowFiles) {}

  /**
   * What one FlowFile must be like. An empty value of an attribute or property wants it unset.
   *
   * @param json as {@link CanonicalJson} writes it
   */
  public record Match(
      Optional<byte[]> content,
      Optional<String> json,
      List<String> contains,
      Map<String, Optional<String>> attributes,
      Map<String, Optional<String>> properties) {

    /** Whether every FlowFile fits. */
    public boolean isAny() {
      return content.isEmpty()
          && json.isEmpty()
          && contains.isEmpty()
          && attributes.isEmpty()
          && properties.isEmpty();
    }
  }

  /** The name of its feed. */
  public String feed() {
    return circuit.tested().member().name();
  }

  /** A place as a test file writes it. */
  public String nameOf(Place place) {
    return circuit.names().of(place.step())
        + place.relationship().filter(it -> !it.isEmpty()).map(it -> ":" + it).orElse("");
  }
}
