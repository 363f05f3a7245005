package io.flowstamp.review.internal.page;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.escape.Escaper;
import com.google.common.graph.Traverser;
import com.google.common.net.UrlEscapers;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.review.internal.page.Row.Shown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One flow of a page. Its cards go by its name and the identifiers of its elements, so that a saved
 * link still opens the same one after the flow, or the list of flows, has changed.
 */
public final class Chapter {
  private static final Escaper ADDRESS = UrlEscapers.urlFormParameterEscaper();

  /**
   * Where a connection leads.
   *
   * @param caption its name, or else its relationships
   */
  record Route(Optional<Element> from, Optional<Element> to, String caption) {
    static Route of(FlowDefinition flow, Element connection) {
      String caption =
          connection.name().isBlank()
              ? String.join(", ", connection.items(Setting.RELATIONSHIPS))
              : connection.name();
      return new Route(
          flow.source(connection), flow.destination(connection), Secrets.masked(caption));
    }

    /** The same between the elements that stand for its ends. */
    Route between(Function<Element, Optional<Element>> ends) {
      return new Route(from.flatMap(ends), to.flatMap(ends), caption);
    }
  }

  private final String prefix;
  private final Listing listing;
  private final FlowDefinition flow;
  private final Map<Element, String> ids = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<Element, String> names = new HashMap<>();
  private final Map<Element, String> origins = new HashMap<>();
  private final Map<Element, Route> routes = new HashMap<>();
  private final ListMultimap<Element, Element> members = ArrayListMultimap.create();

  /** One object with the chapter of an earlier version. */
  private final Map<String, Link> sharedServices;

  private Chapter(
      String prefix, Listing listing, FlowDefinition flow, Map<String, Link> sharedServices) {
    this.prefix = prefix;
    this.listing = listing;
    this.flow = flow;
    this.sharedServices = sharedServices;
  }

  /** Starts the chapter of a flow; {@code key} sets its ids apart from those of other chapters. */
  static Chapter of(String key, Listing listing, FlowDefinition flow) {
    return new Chapter(ADDRESS.escape(key) + "/", listing, flow, new HashMap<>()).numbered();
  }

  /** Starts one for an earlier version of the flow, which this one is to {@link #absorb}. */
  public Chapter earlier(FlowDefinition version) {
    return new Chapter(prefix, listing, version, sharedServices).numbered();
  }

  // What stands beside the top counts as within it.
  private Chapter numbered() {
    ids.put(flow.top(), prefix);
    rename(flow.top(), listing.name());
    flow.elements().stream().skip(1).forEach(it -> add(it, flow.parent(it).orElse(flow.top())));
    flow.elements().forEach(it -> origins.put(it, it.location().toString()));
    return this;
  }

  /**
   * Takes in what only an earlier version has, and makes all links of that lead to this one.
   *
   * @param counterparts for its elements, those of this flow
   * @param wanted which of the others to take in
   * @return those taken in
   */
  public Set<Element> absorb(
      Chapter earlier, Map<Element, Element> counterparts, Predicate<Element> wanted) {
    Map<Element, Element> standIns = new HashMap<>(counterparts);
    standIns.put(earlier.flow.top(), flow.top());
    Set<Element> gone = new HashSet<>();
    for (Element old : earlier.flow.elements()) {
      Element parent = standIns.get(earlier.flow.parent(old).orElse(earlier.flow.top()));
      if (!standIns.containsKey(old) && parent != null && wanted.test(old)) {
        add(old, parent);
        rename(old, earlier.names.getOrDefault(old, old.name()));
        standIns.put(old, old);
        gone.add(old);
      }
    }
    for (Element old : gone) {
      if (old.sort() == Sort.CONNECTION) {
        reroute(old, earlier.route(old).between(end -> Optional.ofNullable(standIns.get(end))));
      }
    }
    earlier.ids.replaceAll((old, id) -> id(standIns.getOrDefault(old, flow.top())));
    return gone;
  }

  /** Gives an element a card. Its identifier is unique at best within its group. */
  void add(Element element, Element parent) {
    String own =
        ADDRESS.escape(element.identifier().isEmpty() ? element.toString() : element.identifier());
    String id = taken.contains(prefix + own) ? id(parent) + "~" + own : prefix + own;
    String unique = id;
    for (int n = 2; !taken.add(unique); n++) {
      unique = id + "~" + n;
    }
    ids.put(element, unique);
    members.put(parent, element);
  }

  /** Shows an element under the name that it gets. */
  void rename(Element element, String name) {
    names.put(element, name);
  }

  /** Shows a connection as it leads in the result. */
  void reroute(Element connection, Route route) {
    routes.put(connection, route);
  }

  /** Names the entry that the flow is stamped for beside its file. */
  void listedAt(Location entry) {
    origins.put(flow.top(), flow.top().location().file() + ", for " + entry);
  }

  /** Makes known the services that all flows share, by name. */
  void below(Map<String, Link> services) {
    sharedServices.putAll(services);
  }

  Optional<Link> sharedService(@Nullable String name) {
    return Optional.ofNullable(sharedServices.get(name));
  }

  Listing listing() {
    return listing;
  }

  FlowDefinition flow() {
    return flow;
  }

  /** What has a card within an element, groups last. */
  List<Element> members(Element element) {
    return members.get(element).stream()
        .sorted(Comparator.comparing(it -> it.sort() == Sort.GROUP))
        .toList();
  }

  /** All that has a card, outer ones first. */
  Iterable<Element> elements() {
    return Traverser.forTree(this::members).depthFirstPreOrder(flow.top());
  }

  /** Whether an element has a card here. */
  public boolean has(Element element) {
    return ids.containsKey(element);
  }

  /** Whether a link stays within this flow. */
  boolean holds(Link link) {
    return link.target().startsWith(prefix);
  }

  /** A port of the top group. */
  Optional<Element> port(Sort sort, String name) {
    return flow.top().children(sort).stream().filter(it -> it.name().equals(name)).findFirst();
  }

  /** The element that a problem from outside the flows is about, if it is one of this flow. */
  Optional<Element> blamedBy(Problem problem) {
    Location line = problem.origin();
    if (line == null) {
      return Optional.empty();
    }
    return Stream.concat(
            flow.top().children(Sort.OUTPUT_PORT).stream().map(Element::name),
            listing.links().stream().map(SharedLink::outputPort))
        .filter(port -> listing.wiredAt().apply(port).equals(Optional.of(line)))
        .findFirst()
        .map(port -> port(Sort.OUTPUT_PORT, port).orElse(flow.top()))
        .or(() -> writtenAt(line));
  }

  /** The element that a problem of this flow names or points at, or else the top. */
  Element namedIn(Problem problem) {
    return flow.elements().stream()
        .filter(it -> (problem.place() + " / ").startsWith(flow.label(it) + " / "))
        .max(Comparator.comparingInt(it -> flow.label(it).length()))
        .or(() -> writtenAt(problem.origin()))
        .orElse(flow.top());
  }

  /** The element that starts at a place, or the top for the flow's whole file. */
  Optional<Element> writtenAt(@Nullable Location place) {
    return Location.of(flow.top().location().file()).equals(place)
        ? Optional.of(flow.top())
        : flow.elements().stream().filter(it -> it.location().equals(place)).findFirst();
  }

  Route route(Element connection) {
    return routes.computeIfAbsent(connection, it -> Route.of(flow, it));
  }

  /** Where an element is written; empty for one that is in no file as it is now. */
  String origin(Element element) {
    return origins.getOrDefault(element, "");
  }

  String id(Element element) {
    return Objects.requireNonNull(ids.get(element));
  }

  String name(Element element) {
    String name = names.getOrDefault(element, element.name());
    if (element.sort() == Sort.CONNECTION && name.isBlank()) {
      name = end(route(element).from()) + " → " + end(route(element).to());
    }
    return name.isBlank() ? element.toString() : Secrets.masked(name);
  }

  private String end(Optional<Element> end) {
    return end.map(this::name).orElse("nowhere");
  }

  /** The way to the card of one of its elements. */
  Link link(String label, Element element) {
    return new Link(label, name(element), id(element), "");
  }

  /** The same from outside the flow, which it therefore names. */
  public Link linkFromAfar(Element element) {
    return link(element.equals(flow.top()) ? "In" : "In " + listing.name() + ":", element);
  }

  /** A row for each value that the template gives an element. */
  public List<Row> untouched(Element element) {
    return untouched(element, Set.of(), flow::contexts);
  }

  List<Row> untouched(
      Element element, Set<String> decided, Function<Element, List<Element>> contexts) {
    Map<String, Property> all = new LinkedHashMap<>();
    Component component = element.component();
    if (component != null) {
      component.properties().forEach(property -> all.put(property.key(), property));
      component
          .settings()
          .forEach(
              (setting, value) -> {
                if (!value.isEmpty() && !setting.isStructural()) {
                  all.put(
                      setting.toString(),
                      new Property(Descriptor.named(setting.toString()), value, 0));
                }
              });
    }
    element
        .properties()
        .forEach(
            (key, value) -> all.putIfAbsent(key, new Property(Descriptor.named(key), value, 0)));
    all.keySet().removeAll(decided);
    List<Row> rows = new ArrayList<>();
    for (Property property : all.values()) {
      String text = Change.shown(property);
      rows.add(
          Row.plain(property.descriptor(), Shown.of("", "", text, links(element, text, contexts))));
    }
    return rows;
  }

  /** The service that a value is the id of, and the parameters that it reads. */
  List<Link> links(
      Element user, @Nullable String value, Function<Element, List<Element>> contexts) {
    List<Link> links = new ArrayList<>();
    flow.service(user, Strings.nullToEmpty(value))
        .map(
            service ->
                sharedService(name(service))
                    .filter(it -> service.sort() == Sort.EXTERNAL_SERVICE)
                    .orElse(link("", service)))
        .ifPresent(links::add);
    for (String parameter : ParameterUse.namesIn(value)) {
      flow.parent(user)
          .flatMap(group -> FlowDefinition.contextOf(contexts.apply(group), parameter))
          .ifPresent(context -> links.add(link(parameter + " in", context).toRow(parameter)));
    }
    return links;
  }
}
