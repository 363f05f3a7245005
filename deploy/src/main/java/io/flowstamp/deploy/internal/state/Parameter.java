package io.flowstamp.deploy.internal.state;

import com.google.common.base.Strings;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a flow or of the server. One that Flowstamp set has a mark in its description,
 * which is written in the same request as its value.
 *
 * @param value null if it has none; the server gives a mask for a sensitive one
 * @param service the name of the controller service that the value is the id of
 */
public record Parameter(
    String name,
    @Nullable String value,
    boolean sensitive,
    String description,
    @Nullable String service) {
  private static final String HIDDEN = "masked";

  /** Its value in a form that is equal for a flow and for the server. */
  public @Nullable String meaning() {
    return service == null ? value : service;
  }

  /** This marked parameter, whose mark also tells later runs that reports mask its value. */
  public Parameter hidden() {
    Map<String, String> fields = new TreeMap<>(mark());
    fields.put(HIDDEN, "1");
    return new Parameter(
        name, value, sensitive, Marks.append(Marks.without(description), fields), service);
  }

  /** Whether the run that set it masked its value. */
  public boolean isHidden() {
    return mark().containsKey(HIDDEN);
  }

  /** This parameter with a mark that says who set it, and to what. */
  public Parameter marked(String parent, String context, Seal seal) {
    Map<String, String> fields = new LinkedHashMap<>(Map.of("parent", parent));
    if (value != null && sensitive) {
      // The context may be renamed, so the place of the seal is kept beside it.
      String place = Digests.brief(context + "/" + name);
      fields.put("place", place);
      fields.put("seal", seal.of(place, value));
      fields.put("key", seal.fingerprint());
    } else if (value != null) {
      fields.put("value", Digests.of(Strings.nullToEmpty(meaning())));
    }
    String text = Marks.append(Marks.without(description), fields);
    return new Parameter(name, value, sensitive, text, service);
  }

  /** The id of the parent whose run set it; 0.1.0 did not tell. */
  public Optional<String> parent() {
    return Optional.ofNullable(mark().get("parent"));
  }

  /** Whether any release of Flowstamp has set or declared it. */
  public boolean isMarked() {
    return !mark().isEmpty();
  }

  /** Whether Flowstamp set the value, and, as far as NiFi shows, nobody has changed it since. */
  public boolean isAsDeployed() {
    Map<String, String> mark = mark();
    return sensitive
        ? mark.containsKey("seal")
        : Stream.of(value, service)
            .anyMatch(it -> it != null && Digests.of(it).equals(mark.get("value")));
  }

  /** Whether this secret is the one that Flowstamp last gave it, in the context of this name. */
  public boolean wasGiven(String secret, String context, Seal seal) {
    Map<String, String> mark = mark();
    String place = mark.getOrDefault("place", context + "/" + name);
    return seal.of(place, secret).equals(mark.get("seal"));
  }

  /** Whether its seal was made with a key that is lost, so that nothing tells if it has changed. */
  public boolean hasLostKey(Seal seal) {
    return sensitive && isAsDeployed() && !seal.made(mark().getOrDefault("key", ""));
  }

  /** What the record holds to say that this value, though people set it, is the flow's too. */
  public String agreement() {
    return Digests.brief(name + "=" + meaning());
  }

  /** Its fields, as requests and flow definitions have them. */
  public Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("value", value);
    fields.put("sensitive", sensitive);
    fields.put("description", description);
    return fields;
  }

  private Map<String, String> mark() {
    return Marks.own(description).map(Mark::fields).orElse(Map.of());
  }

  /** The name, never the value. */
  @Override
  public String toString() {
    return name;
  }
}
