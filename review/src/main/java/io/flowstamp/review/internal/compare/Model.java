package io.flowstamp.review.internal.compare;

import com.google.common.base.Strings;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Lineage;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One whole flow, as it is sent, that stands for all the stampings of its build. Thread-safe. */
final class Model {
  private final TemplateElements template;
  private final Lineage lineage;
  private final Map<Element, Element> byOrigin = new HashMap<>();
  private final Set<Element> boundContexts = new HashSet<>();
  private final Map<List<?>, Property> written = new ConcurrentHashMap<>();

  private final Map<List<?>, ValueKey> slots = new ConcurrentHashMap<>();

  private Model(TemplateElements template, Lineage lineage) {
    this.template = template;
    this.lineage = lineage;
    for (Element element : flow().elements()) {
      lineage.of(element).ifPresent(origin -> byOrigin.put(origin, element));
    }
    flow().all(Sort.GROUP).forEach(group -> boundContexts.addAll(flow().contexts(group)));
  }

  /** A template as it stands, placeholders and all. */
  static Model of(TemplateElements template) {
    return new Model(template, Lineage.of(template.definition()));
  }

  static Model of(TemplateElements template, StampedFlow stamped) {
    return new Model(template, Lineage.of(template.definition(), stamped.bytes()));
  }

  TemplateElements template() {
    return template;
  }

  FlowDefinition flow() {
    return lineage.stamped();
  }

  boolean isStamped() {
    return !flow().top().equals(template.definition().top());
  }

  /** Whether an element is the template's, and not one that stamping adds to hold a value. */
  boolean isWritten(Element element) {
    return lineage.of(element).isPresent();
  }

  /** The template's element that one comes from. */
  Element origin(Element element) {
    return lineage.of(element).orElse(template.definition().top());
  }

  /** What became of an element of the template; none if it is left out. */
  Optional<Element> sent(Element origin) {
    return Optional.ofNullable(byOrigin.get(origin));
  }

  /** The lists of the feed that an element is a copy for an item of. */
  List<String> listsOf(Element element) {
    Component component = origin(element).component();
    return component == null
        ? List.of()
        : component.copy().items().values().stream()
            .map(item -> item.substring(0, item.indexOf('[')))
            .toList();
  }

  /** Whether an element has a bearing on the flow, as a context has that a group is bound to. */
  boolean isInUse(Element element) {
    return element.sort() != Sort.PARAMETER_CONTEXT || boundContexts.contains(element);
  }

  /** The slot of a property, which takes a look into NiFi's history to find. */
  ValueKey slot(Element element, String key, NifiTarget target) {
    return slots.computeIfAbsent(
        List.of(element, key, target), it -> ValueKey.property(element, key, target));
  }

  /** What all stampings of the build have in a slot that none decides, at the template's line. */
  Property written(Element element, ValueKey slot, NifiTarget target) {
    return written.computeIfAbsent(
        List.of(element, slot, target),
        key -> {
          Property own = read(origin(element), slot, target);
          // A context that is sent may bear the name of one feed.
          Property sent = slot.namesContext(element) ? own : read(element, slot, target);
          return new Property(sent.descriptor(), sent.value(), own.line());
        });
  }

  private static Property read(Element element, ValueKey slot, NifiTarget target) {
    Optional<Component> component = Optional.ofNullable(element.component());
    if (slot.isSetting()) {
      // Rules have their own words for some settings, as "@enabled=false" is for DISABLED.
      return component.stream()
          .flatMap(it -> it.settings().entrySet().stream())
          .filter(it -> !it.getKey().isList())
          .filter(it -> ValueKey.setting(it.getKey().toString()).equals(slot))
          .map(it -> plain(it.getKey().toString(), Strings.emptyToNull(it.getValue())))
          .findFirst()
          .orElseGet(() -> plain(slot.settingKey(), setting(element, slot.name())));
    }
    return component.stream()
        .flatMap(it -> it.properties().stream())
        .filter(it -> ValueKey.property(element, it.key(), target).equals(slot))
        .min(Comparator.comparing(it -> it.value() == null))
        .orElseGet(() -> plain(slot.name(), element.properties().get(slot.name())));
  }

  private static @Nullable String setting(Element element, String field) {
    return Strings.emptyToNull(ElementSettings.valueOf(element, field));
  }

  static Property plain(String key, @Nullable String value) {
    return new Property(Descriptor.named(key), value, 0);
  }
}
