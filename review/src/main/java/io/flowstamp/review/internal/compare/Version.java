package io.flowstamp.review.internal.compare;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import io.flowstamp.flow.Property;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.resolve.Change;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One flow of a comparison: a template, and what a stamping decided on top of it. */
final class Version {
  private final Anatomy template;
  private final NifiTarget target;
  private final Optional<Feed> feed;
  private final Table<Element, ValueKey, Change> decided;
  private final Set<Element> leftOut;

  private Version(
      Anatomy template,
      NifiTarget target,
      Optional<Feed> feed,
      Table<Element, ValueKey, Change> decided,
      Set<Element> leftOut) {
    this.template = template;
    this.target = target;
    this.feed = feed;
    this.decided = decided;
    this.leftOut = leftOut;
  }

  static Version of(
      Anatomy template, NifiTarget target, Optional<Feed> feed, List<Change> outcomes) {
    Table<Element, ValueKey, Change> decided =
        Tables.newCustomTable(new HashMap<>(), LinkedHashMap::new);
    for (Change change : outcomes) {
      Element home = template.home(change.component());
      String key = template.key(change);
      boolean setting =
          key.startsWith("@")
              && (change.setting() != null
                  || change.component().texts().contains(change.property()));
      decided.put(
          home, setting ? ValueKey.setting(key) : ValueKey.property(home, key, target), change);
    }
    return new Version(template, target, feed, decided, template.leftOut(outcomes));
  }

  FlowDefinition definition() {
    return template.definition();
  }

  boolean has(Element element) {
    return !leftOut.contains(element);
  }

  /** The slots of an element that the stamping had a say in. */
  Set<ValueKey> decided(Element element) {
    return decided.row(element).keySet();
  }

  VersionValue value(Element element, ValueKey slot) {
    Change change = decided.get(element, slot);
    Property property =
        change == null ? template.written(element, slot, target) : change.property();
    return new VersionValue(definition(), element, property, change, feed, false);
  }

  /** What a {@code #{name}} in one of an element's properties stands for. */
  Optional<VersionValue> parameter(Element user, String name) {
    ValueKey slot = new ValueKey(false, name);
    return definition().parent(user).stream()
        .flatMap(group -> definition().contexts(group).stream())
        .filter(context -> decided.contains(context, slot) || context.keys().contains(name))
        .findFirst()
        .map(context -> value(context, slot));
  }
}
