package io.flowstamp.review.internal.compare;

import io.flowstamp.flow.Component;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A template's definition, with the element that each of the resolver's components stands for. */
public final class TemplateElements {
  private final FlowDefinition definition;
  private final IdentityHashMap<Component, Element> homes = new IdentityHashMap<>();
  private final Map<Location, Element> places = new HashMap<>();

  private TemplateElements(FlowDefinition definition) {
    this.definition = definition;
  }

  /** Reads the whole of a template, which is too slow to do for each of its feeds. */
  public static TemplateElements of(Flow template) {
    TemplateElements elements = new TemplateElements(FlowDefinition.of(template));
    for (Element element : elements.definition.elements()) {
      elements.homes.put(element.component(), element);
      elements.places.putIfAbsent(element.location(), element);
    }
    return elements;
  }

  /** The template as it stands. */
  public FlowDefinition definition() {
    return definition;
  }

  /** The element of a component. Variables have their group, and what is not drawn has the top. */
  public Element home(Component component) {
    return Objects.requireNonNullElse(find(component), definition.top());
  }

  private @Nullable Element find(Component component) {
    Element own = homes.get(component);
    return own != null ? own : places.get(component.origin());
  }

  /** The name of a changed value within its {@link #home}. */
  public String key(Change change) {
    return find(change.component()) == null ? change.place() : change.key();
  }

  /** The elements that these changes leave out, with all within them. */
  public Set<Element> leftOut(List<Change> changes) {
    Set<Element> absent = new HashSet<>();
    for (Change change : changes) {
      if (change.isRemoval()) {
        absent.addAll(home(change.component()).tree());
      }
    }
    return absent;
  }
}
