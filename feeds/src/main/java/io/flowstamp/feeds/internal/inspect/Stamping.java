package io.flowstamp.feeds.internal.inspect;

import com.google.common.collect.Lists;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.metadata.Feed;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Resolution;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One resolution and its feed. Most need no index, so each is made when it is first asked for. */
final class Stamping {
  final Resolution resolution;
  final @Nullable Feed feed;

  private @Nullable IdentityHashMap<Component, Map<String, Change>> byComponent;
  private @Nullable Set<String> read;
  private @Nullable Set<String> supplied;
  private @Nullable List<Change> presences;

  Stamping(Resolution resolution, @Nullable Feed feed) {
    this.resolution = resolution;
    this.feed = feed;
  }

  /** What was decided for a component, by key. */
  Map<String, Change> changesOf(Component component) {
    if (byComponent == null) {
      byComponent = new IdentityHashMap<>();
      for (Change change : resolution.outcomes()) {
        byComponent
            .computeIfAbsent(change.component(), first -> new LinkedHashMap<>())
            .put(change.key(), change);
      }
    }
    return byComponent.getOrDefault(component, Map.of());
  }

  /** The keys, fields and variables that its values read. */
  Set<String> read() {
    if (read == null) {
      read = new HashSet<>();
      for (Change change : resolution.outcomes()) {
        read.addAll(Lists.transform(change.references(), Reference::name));
      }
    }
    return read;
  }

  /** Whether it gives NiFi the value of a deferred key with this name. */
  boolean supplies(String name) {
    if (supplied == null) {
      supplied = new HashSet<>();
      for (Change change : resolution.outcomes()) {
        supplied.addAll(Lists.transform(change.deferred(), Deferred::name));
      }
    }
    return supplied.contains(name);
  }

  /** The keys of a component's properties, as rules and placeholders have added and named them. */
  Stream<String> keysOf(Component component) {
    return Stream.concat(
        component.properties().stream().map(Property::key),
        changesOf(component).values().stream()
            .map(
                it ->
                    it.key().startsWith(Change.RENAMED_KEY)
                        ? String.valueOf(it.after())
                        : it.key()));
  }

  /** Whether a component is left out of the flow. */
  boolean lacks(Component component) {
    if (presences == null) {
      presences = resolution.outcomes().stream().filter(Change::isRemoval).toList();
    }
    return presences.stream().anyMatch(change -> change.leavesOut(component));
  }
}
