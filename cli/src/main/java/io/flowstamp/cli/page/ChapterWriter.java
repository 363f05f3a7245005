package io.flowstamp.cli.page;

import io.flowstamp.cli.page.Chapter.Box;
import io.flowstamp.cli.page.Chapter.Card;
import io.flowstamp.cli.page.Chapter.Drawing;
import io.flowstamp.cli.page.Chapter.Link;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins a flow's definition with its resolution. Components and groups are told apart by identity.
 */
final class ChapterWriter {
  private final StampedFlow flow;
  private final FlowDefinition definition;
  private final IdentityHashMap<Object, String> ids = new IdentityHashMap<>();
  private final Map<Element, List<Component>> unplaced = new HashMap<>();
  private final IdentityHashMap<Component, List<Change>> outcomes = new IdentityHashMap<>();
  private final Map<String, Link> services = new HashMap<>();
  private final List<Drawing> drawings = new ArrayList<>();

  /** The problems that no card shows yet. */
  private final Set<Problem> unclaimed;

  ChapterWriter(String prefix, StampedFlow flow) {
    this.flow = flow;
    this.unclaimed = new LinkedHashSet<>(flow.problems());
    this.definition = FlowDefinition.of(flow.template());
    Map<Location, Element> homes = new HashMap<>();
    for (Element group : definition.all(Sort.GROUP)) {
      ids.put(group, prefix + "-" + ids.size());
      homes.put(group.location(), group);
      group.children(Sort.SERVICE).forEach(service -> homes.put(service.location(), group));
    }
    for (Change change : flow.resolution().outcomes()) {
      outcomes.computeIfAbsent(change.component(), c -> new ArrayList<>()).add(change);
      change.problems().forEach(unclaimed::remove);
    }
    for (Component component : flow.template().components()) {
      // The drawing shows these, so they need a card only for what was decided.
      if (EnumSet.range(Role.GROUP, Role.PORT).contains(component.role())
          && !outcomes.containsKey(component)) {
        continue;
      }
      ids.put(component, prefix + "-" + ids.size());
      if (!component.role().isProcessor()) {
        Element home = homes.getOrDefault(component.origin(), definition.top());
        unplaced.computeIfAbsent(home, group -> new ArrayList<>()).add(component);
      }
      if (component.role() == Role.SERVICE || component.role() == Role.OUTSIDE_SERVICE) {
        services.put(component.id(), new Link("", component.name(), id(component)));
      }
    }
  }

  Chapter write() {
    List<Card> cards = group(definition.top(), List.of());
    return new Chapter(cards.get(0), cards, drawings);
  }

  /** Draws a group, and gives its card followed by all those within it. */
  private List<Card> group(Element group, List<Link> above) {
    String id = id(group);
    String name = above.isEmpty() ? flow.template().name() : group.name();
    List<Link> trail = Stream.concat(above.stream(), Stream.of(new Link("", name, id))).toList();
    List<Box> boxes = new ArrayList<>();
    List<Card> own = new ArrayList<>();
    List<Card> nested = new ArrayList<>();
    List<Shape> shapes = Shape.within(group);
    List<Arrow> arrows = Arrow.within(definition, group, shapes);
    for (Shape shape : shapes) {
      Card card = null;
      Element element = shape.element();
      if (element.sort() == Sort.PROCESSOR && element.component() != null) {
        card = card(element.component(), id, trail.size(), exits(shapes, arrows, boxes.size()));
        own.add(card);
      } else if (element.sort() == Sort.GROUP) {
        List<Card> inner = group(element, trail);
        card = inner.get(0);
        nested.addAll(inner);
      }
      boxes.add(new Box(shape, card));
    }
    for (Component component : unplaced.getOrDefault(group, List.of())) {
      own.add(card(component, id, trail.size(), List.of()));
    }
    drawings.add(new Drawing(id, trail, boxes, arrows));
    own.addAll(nested);
    own.add(0, summary(id, name, above, own));
    return own;
  }

  private Card summary(String id, String name, List<Link> above, List<Card> within) {
    boolean whole = above.isEmpty();
    List<Problem> problems = whole ? List.copyOf(unclaimed) : List.of();
    Stream<Tally> children =
        within.stream().filter(card -> card.depth() == above.size() + 1).map(Card::tally);
    List<Link> marked =
        within.stream()
            .filter(card -> !card.tally().badges().isEmpty())
            .sorted(Comparator.comparing(card -> !card.tally().isFaulty()))
            .map(card -> new Link(card.tally().badges().get(0).toString(), card.name(), card.id()))
            .toList();
    return new Card(
        id,
        whole ? id : above.get(above.size() - 1).target(),
        above.size(),
        whole ? "Flow" : "Process group",
        name,
        whole ? flow.template().file() : "",
        false,
        Tally.sum(children).plus(Tally.of(problems, false)),
        problems,
        List.of(),
        List.of(),
        marked);
  }

  private List<Link> exits(List<Shape> shapes, List<Arrow> arrows, int from) {
    List<Link> links = new ArrayList<>();
    for (Arrow arrow : arrows) {
      if (arrow.from() == from) {
        Element to = shapes.get(arrow.to()).element();
        String name = to.sort() == Sort.FUNNEL ? "a funnel" : to.name();
        links.add(
            new Link(arrow.name(), name, id(to.sort() == Sort.PROCESSOR ? to.component() : to)));
      }
    }
    return links;
  }

  private Card card(Component component, String sheet, int depth, List<Link> exits) {
    Map<String, Property> untouched = new LinkedHashMap<>();
    component.properties().forEach(property -> untouched.put(property.key(), property));
    component.settings().entrySet().stream()
        .filter(setting -> !setting.getValue().isEmpty())
        .map(s -> new Property(Descriptor.named(s.getKey().toString()), s.getValue(), 0))
        .forEach(setting -> untouched.put(setting.key(), setting));
    String enabled = component.settings().get(Setting.ENABLED);
    List<Row> decided = new ArrayList<>();
    for (Change change : outcomes.getOrDefault(component, List.of())) {
      untouched.remove(change.key());
      decided.add(Row.of(change, services));
      enabled = change.setting() == Setting.ENABLED ? change.after() : enabled;
    }
    decided.sort(Comparator.comparing(row -> !row.tally().isFaulty()));
    String place = component + " / ";
    List<Problem> problems =
        unclaimed.stream().filter(problem -> (problem.place() + " / ").startsWith(place)).toList();
    problems.forEach(unclaimed::remove);
    return new Card(
        id(component),
        sheet,
        depth,
        type(component),
        component.role() == Role.VARIABLES ? "Variables" : component.name(),
        component.origin().toString(),
        "false".equals(enabled),
        Tally.sum(decided.stream().map(Row::tally)).plus(Tally.of(problems, false)),
        problems,
        decided,
        untouched.values().stream().map(property -> Row.of(property, services)).toList(),
        exits);
  }

  private static String type(Component component) {
    return switch (component.role()) {
      case INPUT, PROCESSOR, EXTENSION -> component.simpleType();
      case GROUP -> "Process group";
      case CONNECTION -> "Connection";
      case REMOTE_GROUP -> "Remote process group";
      case PORT -> "Port";
      case SERVICE -> "Service · " + component.simpleType();
      case OUTSIDE_SERVICE -> "Service outside the flow";
      case VARIABLES -> "Variable registry";
      case PARAMETERS -> "Parameter context";
    };
  }

  private String id(@Nullable Object componentOrGroup) {
    return ids.getOrDefault(componentOrGroup, "");
  }
}
