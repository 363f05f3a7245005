package io.flowstamp.nifi.internal.document;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts into a template's empty or versioned groups the flows that they are named as. */
public final class Parts {
  private static final List<String> CONTENTS =
      List.of(
          "processors", "controllerServices", "processGroups", "funnels", "remoteProcessGroups");
  private static final String SERVICES = "externalControllerServices";
  private static final String CONTEXTS = "parameterContexts";

  /** What a filled group keeps of its own. */
  private static final Set<String> OF_GROUP =
      Format.words("identifier instanceIdentifier groupIdentifier name position");

  /**
   * A flow that groups may stand for.
   *
   * @param names those that a group may have, spelt as in a rule
   * @param flow gives it in JSON
   */
  public record Part(String file, Set<String> names, Supplier<Flow> flow) {}

  /**
   * One use of a flow: the template, or a part in one group.
   *
   * @param ids what its identifiers become
   * @param files its own, after those of the flows around it
   */
  private record Use(Syntax syntax, Map<String, String> ids, List<String> files) {
    String id(String own) {
      return ids.getOrDefault(own, own);
    }
  }

  /**
   * The group that a node lies in.
   *
   * @param services the identifiers of those in reach, by name
   */
  private record Place(Use use, Node group, Map<String, String> services) {
    Place in(Node inner) {
      Map<String, String> reach = new HashMap<>(services);
      inner.all("controllerServices").forEach(it -> reach.put(it.text("name"), use.id(it.id())));
      return new Place(use, inner, reach);
    }
  }

  /** A member of a map beside the top group, which a part brings along. */
  private record Brought(Use use, Node member) {}

  private final Flow template;
  private final Syntax syntax;
  private final Snapshot snapshot;
  private final Supplier<List<Part>> parts;
  private final Map<Flow, Syntax> used = new LinkedHashMap<>();
  private final Table<String, String, Brought> brought = HashBasedTable.create();
  private int count;

  private Parts(Flow template, Supplier<List<Part>> parts) {
    this.template = template;
    this.syntax = template.index();
    this.snapshot = Snapshot.of(template.file(), syntax);
    this.parts = parts;
  }

  /**
   * A template with its parts in it; itself if it has none.
   *
   * @param parts asked for only if it has a group that may stand for one
   * @throws FlowstampException if a part does not fit, or parts include each other
   */
  public static Flow fill(Flow template, Supplier<List<Part>> parts) {
    Parts filling = new Parts(template, parts);
    if (!filling.hasPart(filling.snapshot.top())) {
      return template;
    }
    // What the parts bring along is known only afterwards, and may stand before the top group.
    filling.assemble();
    Assembly whole = filling.assemble();
    return template.assembled(whole.bytes(), whole.trace(), filling.used.keySet());
  }

  private boolean hasPart(Node group) {
    return snapshot.format().all(group, "processGroups").stream()
        .anyMatch(inner -> partFor(inner, syntax) != null || hasPart(inner));
  }

  private @Nullable Part partFor(Node group, Syntax from) {
    Format format = snapshot.format();
    boolean empty = CONTENTS.stream().allMatch(list -> format.all(group, list).isEmpty());
    boolean versioned =
        group.get("versionedFlowCoordinates").container
            || group.get("versionControlInformation").container;
    if (!empty && !versioned) {
      return null;
    }
    String name = Spelling.of(group.text("name"));
    List<Part> named = parts.get().stream().filter(it -> it.names().contains(name)).toList();
    List<String> meant =
        parts.get().stream()
            .flatMap(it -> it.names().stream())
            .filter(it -> named.isEmpty() && empty && Nearest.isSlip(name, it))
            .toList();
    if (named.size() > 1) {
      String files = named.get(0).file() + " and " + named.get(1).file();
      throw refusal(from, group, "both " + files + " are named as this group; rename one");
    } else if (!meant.isEmpty()) {
      throw refusal(
          from, group, "this group is empty, and no part is named " + name + Nearest.offer(meant));
    } else if (!named.isEmpty() && template.isXml()) {
      throw refusal(
          from,
          group,
          "this group stands for the part %s, and XML has no place for a part's parameters and outside services; convert the template with --to json"
              .formatted(named.get(0).file()));
    }
    return Iterables.getFirst(named, null);
  }

  private Assembly assemble() {
    count = 0;
    Map<String, String> outside = new HashMap<>();
    snapshot.holder().get(SERVICES).children.forEach(it -> outside.put(it.text("name"), it.name));
    Place place =
        new Place(new Use(syntax, Map.of(), List.of(template.file())), Node.ABSENT, outside);
    return Assembly.of(syntax, out -> write(out, syntax.root(), place));
  }

  private void write(Assembly out, Node node, Place outer) {
    Use use = outer.use();
    out.key(use.syntax(), node, node.name);
    out.begin(use.syntax(), node, Copy.NONE);
    boolean inner = outer.group().all("processGroups").contains(node);
    Part part = inner ? partFor(node, use.syntax()) : null;
    Place place = inner || node.equals(snapshot.top()) ? outer.in(node) : outer;
    if (part != null) {
      fill(out, node, outer, part.flow().get());
    } else if (node.text != null && use.ids().containsKey(node.text)) {
      out.value(use.syntax(), node, Tree.of(use.id(node.text)));
    } else if (node.equals(snapshot.holder())) {
      List<Runnable> maps = new ArrayList<>();
      brought.rowKeySet().stream().sorted().forEach(map -> maps.add(() -> beside(out, map, place)));
      out.around(
          syntax,
          node,
          child -> brought.containsRow(child.name) ? List.of() : writer(out, child, place),
          maps);
    } else {
      out.around(use.syntax(), node, child -> writer(out, child, place), List.of());
    }
  }

  private List<Runnable> writer(Assembly out, Node node, Place place) {
    return List.of(() -> write(out, node, place));
  }

  /** Writes one of the maps beside the top group, with what the parts add to it. */
  private void beside(Assembly out, String map, Place place) {
    List<Brought> members = new ArrayList<>();
    snapshot.holder().get(map).children.forEach(it -> members.add(new Brought(place.use(), it)));
    members.addAll(new TreeMap<>(brought.row(map)).values());
    out.write('"' + map + "\" : { ");
    for (int i = 0; i < members.size(); i++) {
      out.write(i == 0 ? "" : ", ");
      write(out, members.get(i).member(), new Place(members.get(i).use(), Node.ABSENT, Map.of()));
    }
    out.write(" }");
  }

  private void fill(Assembly out, Node group, Place outer, Flow part) {
    List<String> files = new ArrayList<>(outer.use().files());
    boolean again = files.contains(part.file());
    files.add(part.file());
    if (again) {
      throw new FlowstampException(
          Kind.CYCLE,
          group.location(outer.use().syntax().file),
          "parts include each other: " + String.join(" -> ", files));
    }
    Syntax own = used.computeIfAbsent(part, Flow::index);
    Snapshot found = Snapshot.of(part.file(), own);
    Node top = found.top();
    String id = outer.use().id(group.id());
    Use use = new Use(own, new HashMap<>(), files);
    identify(top, id, use.ids());
    Identifiers.ofElement(top).forEach(it -> use.ids().put(it, id));
    joinPorts(group, outer, top, use);
    bring(found.holder(), use, outer.services());
    Predicate<String> kept =
        member ->
            OF_GROUP.contains(member)
                || (member.equals(Format.CONTEXT) && top.text(member).isEmpty());
    Place place = new Place(use, top, outer.services()).in(top);
    out.around(
        own,
        top,
        child ->
            kept.test(child.name) || child.name.equals("versionedFlowCoordinates")
                ? List.of()
                : writer(out, child, place),
        group.children.stream()
            .filter(child -> kept.test(child.name))
            .flatMap(child -> writer(out, child, outer).stream())
            .toList());
  }

  private void identify(Node group, String within, Map<String, String> ids) {
    for (Node element : Format.DEFINITION.elements(group)) {
      Identifiers.ofElement(element).forEach(id -> ids.put(id, Identifiers.inPart(id, within)));
      identify(element, within, ids);
      if (++count > Limits.COPIES) {
        throw new FlowstampException(
            Kind.LIMIT_EXCEEDED,
            Location.of(template.file()),
            "its parts would make more than the limit of 10,000 components and connections");
      }
    }
  }

  /** Gives each port of a part the identifier that the group's port of that name has. */
  private static void joinPorts(Node group, Place outer, Node top, Use use) {
    for (String list : Format.PORTS) {
      // NiFi exports a versioned group without its ports, which only the connections then name.
      Map<String, Node> ports = new LinkedHashMap<>();
      group.all(list).forEach(port -> ports.put(port.id(), port));
      for (Node connection : outer.group().all("connections")) {
        Node end = connection.get(list.equals("inputPorts") ? "destination" : "source");
        if (end.text("groupId").equals(group.id())) {
          ports.putIfAbsent(end.id(), end);
        }
      }
      Map<String, Node> own = new LinkedHashMap<>();
      top.all(list).forEach(port -> own.put(port.text("name"), port));
      List<String> names = List.copyOf(own.keySet());
      ports.forEach(
          (id, port) -> {
            String name = port.text("name");
            Node same = own.remove(name);
            if (same == null) {
              String sort = list.equals("inputPorts") ? "input" : "output";
              throw refusal(
                  outer.use().syntax(),
                  port,
                  "the part %s has no %s port %s; it has %s"
                      .formatted(use.syntax().file, sort, name, names.isEmpty() ? "none" : names));
            }
            use.ids().put(same.id(), outer.use().id(id));
          });
    }
  }

  /** Takes in a part's contexts, and the services outside it that the template does not have. */
  private void bring(Node holder, Use use, Map<String, String> services) {
    for (String map : List.of(SERVICES, CONTEXTS, "parameterProviders")) {
      Node own = snapshot.holder().get(map);
      for (Node member : holder.get(map).array ? List.<Node>of() : holder.get(map).children) {
        String service = map.equals(SERVICES) ? services.get(member.text("name")) : null;
        Brought earlier = brought.get(map, member.name);
        Node other = earlier == null ? own.get(member.name) : earlier.member();
        if (service != null) {
          use.ids().put(member.name, service);
        } else if (!other.isAbsent()) {
          requireParameters(member, other, use);
        } else if (snapshot.holder().isAbsent() || own.array) {
          throw refusal(
              use.syntax(),
              member,
              template.file()
                  + " has no place for this part's "
                  + map
                  + "; save it as a flow definition");
        } else {
          brought.put(map, member.name, new Brought(use, member));
        }
      }
    }
  }

  // A context is one by its name, so only one of the two can be in the flow.
  private static void requireParameters(Node context, Node kept, Use use) {
    Map<String, String> values = new HashMap<>();
    kept.all("parameters").forEach(it -> values.put(it.text("name"), it.text("value")));
    for (Node parameter : context.all("parameters")) {
      if (!parameter.text("value").equals(values.get(parameter.text("name")))) {
        throw refusal(
            use.syntax(),
            parameter,
            "the template or another part has the parameter context %s too, with no or another %s; make them agree"
                .formatted(context.name, parameter.text("name")));
      }
    }
  }

  private static FlowstampException refusal(Syntax from, Node node, String message) {
    return new FlowstampException(Kind.NOT_ALLOWABLE, node.location(from.file), message);
  }
}
