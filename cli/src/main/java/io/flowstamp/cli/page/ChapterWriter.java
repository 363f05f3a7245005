package io.flowstamp.cli.page;

import io.flowstamp.cli.page.Chapter.Box;
import io.flowstamp.cli.page.Chapter.Card;
import io.flowstamp.cli.page.Chapter.Drawing;
import io.flowstamp.cli.page.Chapter.Link;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.document.Canvas;
import io.flowstamp.nifi.internal.document.Canvas.Connection;
import io.flowstamp.nifi.internal.document.Canvas.Shape;
import io.flowstamp.nifi.internal.document.Canvas.Sheet;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a flow's canvas with its resolution. Components and groups are told apart by identity. */
final class ChapterWriter {
  private final StampedFlow flow;
  private final Sheet top;
  private final IdentityHashMap<Object, String> ids = new IdentityHashMap<>();
  private final IdentityHashMap<Group, Sheet> sheets = new IdentityHashMap<>();
  private final IdentityHashMap<Group, List<Component>> unplaced = new IdentityHashMap<>();
  private final IdentityHashMap<Component, List<Change>> outcomes = new IdentityHashMap<>();
  private final Map<String, Link> services = new HashMap<>();
  private final List<Drawing> drawings = new ArrayList<>();

  /** The problems that no card shows yet. */
  private final Set<Problem> unclaimed;

  ChapterWriter(String prefix, StampedFlow flow) {
    this.flow = flow;
    this.unclaimed = new LinkedHashSet<>(flow.problems());
    List<Sheet> all = Canvas.of(flow.template()).sheets();
    this.top = all.get(0);
    for (Sheet sheet : all) {
      sheets.put(sheet.group(), sheet);
      ids.put(sheet.group(), prefix + "-" + ids.size());
    }
    for (Component component : flow.template().components()) {
      ids.put(component, prefix + "-" + ids.size());
      if (!component.role().isProcessor()) {
        Group home = sheets.containsKey(component.group()) ? component.group() : top.group();
        unplaced.computeIfAbsent(home, group -> new ArrayList<>()).add(component);
      }
      if (component.role() == Role.SERVICE || component.role() == Role.OUTSIDE_SERVICE) {
        services.put(component.id(), new Link("", component.name(), id(component)));
      }
    }
    for (Change change : flow.resolution().outcomes()) {
      outcomes.computeIfAbsent(change.component(), c -> new ArrayList<>()).add(change);
      change.problems().forEach(unclaimed::remove);
    }
  }

  Chapter write() {
    List<Card> cards = group(top, List.of());
    return new Chapter(cards.get(0), cards, drawings);
  }

  /** Draws a group, and gives its card followed by all those within it. */
  private List<Card> group(Sheet sheet, List<Link> above) {
    String id = id(sheet.group());
    String name = above.isEmpty() ? flow.template().name() : sheet.group().name();
    List<Link> trail = Stream.concat(above.stream(), Stream.of(new Link("", name, id))).toList();
    List<Box> boxes = new ArrayList<>();
    List<Card> own = new ArrayList<>();
    List<Card> nested = new ArrayList<>();
    for (Shape shape : sheet.shapes()) {
      Card card = null;
      if (shape.processor() != null) {
        card = card(shape.processor(), id, trail.size(), exits(sheet, boxes.size()));
        own.add(card);
      } else if (shape.group() != null) {
        List<Card> inner = group(Objects.requireNonNull(sheets.get(shape.group())), trail);
        card = inner.get(0);
        nested.addAll(inner);
      }
      boxes.add(new Box(shape, card));
    }
    for (Component component : unplaced.getOrDefault(sheet.group(), List.of())) {
      own.add(card(component, id, trail.size(), List.of()));
    }
    List<Arrow> arrows =
        sheet.connections().stream().map(c -> Arrow.of(c, sheet.shapes())).toList();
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

  private List<Link> exits(Sheet sheet, int from) {
    List<Link> links = new ArrayList<>();
    for (Connection connection : sheet.connections()) {
      if (connection.from() == from) {
        Shape to = sheet.shapes().get(connection.to());
        String name = to.form() == Canvas.Form.FUNNEL ? "a funnel" : to.name();
        links.add(
            new Link(
                connection.name(), name, id(to.processor() == null ? to.group() : to.processor())));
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
      case INPUT, PROCESSOR -> component.simpleType();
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
