package io.flowstamp.adopt.internal.pull;

import io.flowstamp.feeds.Origin;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.resolve.Change;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The way from the canvas to the template, which leads through the stamped flow.
 *
 * @param deployed from the canvas to the stamped flow
 * @param stamped the feed as git gives it, with the origin of each element
 * @param template the feed's template, or one of its parts
 * @param originals what that has for the elements of the stamped flow; one for all copies
 */
record Counterparts(
    Pairing deployed,
    StampedFlow stamped,
    FlowDefinition template,
    Map<Element, Element> originals) {
  static Counterparts of(Flow flow, Pairing deployed, StampedFlow stamped) {
    FlowDefinition template = FlowDefinition.of(flow);
    Counterparts way = new Counterparts(deployed, stamped, template, new HashMap<>());
    // What stands beside the top group has no origin, and converting may have made an element anew.
    Pairing likely = Pairing.of(template, deployed.after());
    for (Element element : deployed.after().elements()) {
      boolean mayGuess =
          stamped
              .origin(element.identifier())
              .map(it -> it.items().isEmpty() && it.file().equals(flow.file()))
              .orElse(true);
      way.original(element, flow.file())
          .or(() -> likely.before(element).filter(any -> mayGuess))
          .ifPresent(it -> way.originals.put(element, it));
    }
    return way;
  }

  private Optional<Element> original(Element element, String file) {
    Origin origin = stamped.origin(element.identifier()).orElse(null);
    if (origin != null && !origin.file().equals(file) && fileWithin(element).equals(file)) {
      return Optional.of(template.top());
    }
    // The ports of a part stand for those of their names in the group that it fills.
    return deployed.after().parent(element).map(originals::get).stream()
        .flatMap(group -> group.children(element.sort()).stream())
        .filter(
            it ->
                origin != null
                    && (origin.file().equals(file)
                        ? it.identifier().equals(origin.identifier())
                        : it.name().equals(element.name())))
        .findFirst();
  }

  /** The file that an element of the stamped flow comes from. */
  String fileOf(Element element) {
    return stamped.origin(element.identifier()).map(Origin::file).orElse(stamped.template().file());
  }

  /**
   * The file that all within an element comes from, which is another for a group that a part fills.
   */
  String fileWithin(Element element) {
    return fileOf(element.children().stream().findFirst().orElse(element));
  }

  /** The items that an element of the stamped flow is the copy for. */
  Map<String, String> itemsOf(Element element) {
    return stamped.origin(element.identifier()).map(Origin::items).orElse(Map.of());
  }

  /** How the template spells a key of the stamped flow, or the relationship of that name. */
  String spelling(Element element, String key) {
    for (Change change : stamped.resolution().outcomes()) {
      Component owner = change.component();
      if (owner.id().equals(element.identifier())
          && change.key().startsWith(Change.RENAMED_KEY)
          && key.equals(change.after())) {
        String bound = String.valueOf(change.property().value());
        return owner.copy().of(bound).unbind(bound);
      }
    }
    return key;
  }

  FlowDefinition live() {
    return deployed.before();
  }

  /** What the template has for an element of the stamped flow. */
  Optional<Element> ofStamped(Element element) {
    if (element.sort() != Sort.PARAMETER_CONTEXT) {
      return Optional.ofNullable(originals.get(element));
    }
    // Stamping may put the feed's name before that of a context, and a deployment its parent's
    // after it. Of DB and DB (replica), the longer name that fits is meant.
    return template().all(Sort.PARAMETER_CONTEXT).stream()
        .filter(
            it ->
                element.name().matches("(?s)(.* - )?" + Pattern.quote(it.name()) + "( \\(.*\\))?"))
        .max(Comparator.comparingInt(it -> it.name().length()))
        .filter(it -> it.name().equals(element.name()) || !isAdded(element))
        .or(
            () ->
                Optional.ofNullable(originals.get(element)).filter(it -> it.name().contains("${")));
  }

  /** Whether stamping made this context for deferred keys, which may name it after another. */
  private boolean isAdded(Element context) {
    return !context.keys().isEmpty()
        && template().all(Sort.PARAMETER_CONTEXT).stream()
            .allMatch(it -> Collections.disjoint(it.keys(), context.keys()))
        && context.keys().stream().allMatch(key -> key.startsWith("config."));
  }

  /** What the template has for an element on the canvas. */
  Optional<Element> ofLive(Element live) {
    return deployed.after(live).flatMap(this::ofStamped);
  }

  /** The identifier that an element on the canvas has, or gets, in the template. */
  String identifier(Element live) {
    return ofLive(live).orElse(live).identifier();
  }

  /** The template's key for a property of the stamped flow, which conversion may have renamed. */
  String key(Element element, String stampedKey) {
    Element inTemplate = ofStamped(element).orElse(element);
    String key = spelling(element, stampedKey);
    var target = template().target();
    String current = target.currentKey(inTemplate.type(), key);
    var keys = inTemplate.json().get("properties").fields().keySet();
    return keys.contains(key)
        ? key
        : keys.stream()
            .filter(it -> target.currentKey(inTemplate.type(), it).equals(current))
            .findFirst()
            .orElse(key);
  }
}
