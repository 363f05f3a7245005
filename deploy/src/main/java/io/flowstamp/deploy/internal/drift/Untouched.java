package io.flowstamp.deploy.internal.drift;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the edits of a flow that git no longer has, by the record alone. */
public final class Untouched {
  private Untouched() {}

  /** The components that are not as a run left them, as messages name them. */
  public static List<String> exceptions(Entry entry, FlowDefinition live, Catalog catalog) {
    Map<String, Applied> unseen = new HashMap<>(entry.definition().components());
    List<String> edited = new ArrayList<>();
    for (Element element : live.top().tree()) {
      Applied applied = unseen.remove(VisibleValues.key(live, element, Element::identifier));
      boolean top = element.equals(live.top());
      if (VisibleValues.counts(live, element)
          && !(top && entry.id().service())
          && !isAsLeft(applied, element, live, catalog)) {
        edited.add(live.label(element));
      }
    }
    if (!unseen.values().stream().allMatch(it -> it.left(Map.of()))) {
      edited.add("a component that was removed");
    }
    return edited;
  }

  private static boolean isAsLeft(
      @Nullable Applied applied, Element element, FlowDefinition live, Catalog catalog) {
    if (applied == null) {
      return element.sort() == Sort.SERVICE
          && live.all(Sort.PROCESSOR).stream()
              .anyMatch(
                  it ->
                      it.properties().containsValue(element.identifier())
                          && Migrations.madeFor(it, element, live));
    }
    VisibleValues held = VisibleValues.ofLive(live, element, key -> false);
    Applied now = Migrations.applyTo(applied, element, held, VisibleValues.NONE, catalog);
    return Sets.union(held.all().keySet(), now.seen().keySet()).stream()
        .allMatch(it -> now.left(it, held.get(it)) || Drift.isNote(live, element, it));
  }
}
