package io.flowstamp.adopt.internal.edit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Collects edits of a flow's elements, and gives the flow that has them. */
public final class FlowEditor {
  private static final String DESCRIPTORS = "propertyDescriptors";
  private static final String PARAMETERS = "parameters";

  private record Addition(Sort sort, Supplier<Tree> json) {}

  private final FlowDefinition flow;
  private final Map<Element, Tree> edited = new HashMap<>();
  private final Set<Element> removed = new HashSet<>();
  private final ListMultimap<Element, Addition> added = ArrayListMultimap.create();
  private final Map<String, Map<String, Tree>> beside = new LinkedHashMap<>();

  private Tree document;

  /** Starts with no edit. */
  public FlowEditor(FlowDefinition flow) {
    this.flow = flow;
    this.document = flow.snapshot();
  }

  /** An element as it is so far; its children are as they were. */
  public Tree json(Element element) {
    return edited.getOrDefault(element, element.json());
  }

  /** Changes the fields of an element. */
  public void change(Element element, UnaryOperator<Tree> change) {
    edited.put(element, change.apply(json(element)));
  }

  /** Sets one field, or with {@link Tree#ABSENT} takes it away. */
  public void set(Element element, String field, Tree value) {
    change(element, json -> json.with(field, value));
  }

  /**
   * Sets a property or variable, or with {@link Tree#ABSENT} takes it away with its descriptor.
   *
   * @param descriptor replaces the one that the element has, unless it is absent
   */
  public void setProperty(Element element, String key, Tree value, Tree descriptor) {
    String map = element.propertiesField();
    set(element, map, json(element).get(map).with(key, value));
    Tree descriptors = json(element).get(DESCRIPTORS);
    boolean gone = value.shape() == Tree.Shape.ABSENT;
    if (element.sort() != Sort.GROUP && (gone ? descriptors : descriptor).isContainer()) {
      set(element, DESCRIPTORS, descriptors.with(key, gone ? value : descriptor));
    }
  }

  /** Sets all that a context says of a parameter, or with {@link Tree#ABSENT} takes it away. */
  public void setParameter(Element context, String name, Tree parameter) {
    Map<String, Tree> all = new LinkedHashMap<>();
    json(context).get(PARAMETERS).items().forEach(it -> all.put(it.get("name").text(), it));
    all.compute(name, (key, old) -> parameter.isNothing() ? null : parameter);
    set(context, PARAMETERS, Tree.of(all.values()));
  }

  /** Leaves an element out, with all that is in it. */
  public void remove(Element element) {
    removed.add(element);
  }

  /** Adds a child to a group. It is asked for last, so it may hold what was {@link #rebuilt}. */
  public void add(Element group, Sort sort, Supplier<Tree> child) {
    added.put(group, new Addition(sort, child));
  }

  /** Adds a context, an outside service or a provider, unless that list has one under this key. */
  public void addBeside(String list, String key, Tree json) {
    beside.computeIfAbsent(list, it -> new LinkedHashMap<>()).putIfAbsent(key, json);
  }

  /** Sets a field of the document, beside its flow. */
  public void setBeside(String field, Tree value) {
    document = document.with(field, value);
  }

  /** An element with its edits and those of all within it. */
  public Tree rebuilt(Element element) {
    Map<Sort, List<Tree>> lists = new LinkedHashMap<>();
    for (Element child : element.children()) {
      List<Tree> list = lists.computeIfAbsent(child.sort(), sort -> new ArrayList<>());
      if (!removed.contains(child)) {
        list.add(rebuilt(child));
      }
    }
    for (Addition child : added.get(element)) {
      lists.computeIfAbsent(child.sort(), sort -> new ArrayList<>()).add(child.json().get());
    }
    Tree json = json(element);
    for (var list : lists.entrySet()) {
      json = json.with(list.getKey().list(), Tree.of(list.getValue()));
    }
    return json;
  }

  /** The whole flow with the edits. */
  public Tree snapshot() {
    Tree snapshot = document.with("flowContents", rebuilt(flow.top()));
    String contexts = Sort.PARAMETER_CONTEXT.list();
    Map<String, Map<String, Tree>> lists = new LinkedHashMap<>();
    for (Element context : flow.all(Sort.PARAMETER_CONTEXT)) {
      Map<String, Tree> all = lists.computeIfAbsent(contexts, it -> new LinkedHashMap<>());
      boolean renamed = !json(context).get("name").text().equals(context.name());
      if (!removed.contains(context)) {
        all.put(renamed ? json(context).get("name").text() : context.identifier(), json(context));
      }
    }
    beside.forEach(
        (list, more) -> more.forEach(lists.computeIfAbsent(list, this::held)::putIfAbsent));
    for (var list : lists.entrySet()) {
      // flow.json lists what a flow definition maps.
      boolean listed = snapshot.get(list.getKey()).shape() == Tree.Shape.LIST;
      snapshot =
          snapshot.with(
              list.getKey(), Tree.of(listed ? list.getValue().values() : list.getValue()));
    }
    return snapshot;
  }

  /** What the document has in a list beside its flow, by id. */
  private Map<String, Tree> held(String list) {
    Tree all = flow.snapshot().get(list);
    Map<String, Tree> held = all.fields();
    all.items().forEach(it -> held.put(it.get("identifier").text(), it));
    return held;
  }

  /**
   * The whole flow with the edits, as it may go into git.
   *
   * @param known the secrets that git has already
   * @throws FlowstampException if it spells out any other
   */
  public Tree forGit(Kind refusal, Collection<Leak> known) {
    Tree snapshot = snapshot();
    FlowDefinition result = flow.with(snapshot);
    Multiset<String> allowed = HashMultiset.create(known.stream().map(Leak::secret).toList());
    List<Problem> problems = new ArrayList<>();
    for (Leak leak : Leak.in(result)) {
      if (!allowed.remove(leak.secret())) {
        problems.add(
            Problem.of(
                refusal,
                leak.place(result),
                "this holds a secret, so nothing was written; in NiFi, move it into a sensitive property or parameter"));
      }
    }
    if (!problems.isEmpty()) {
      throw new FlowstampException(problems.stream().distinct().toList());
    }
    return snapshot;
  }
}
