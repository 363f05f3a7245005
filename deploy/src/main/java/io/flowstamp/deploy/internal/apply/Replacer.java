package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import io.flowstamp.deploy.internal.api.Action;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.HistoryMark;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.api.Update;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Problem;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Sends NiFi's replace request without undoing an edit. Only the group's own revision guards that
 * request, and an edit within the group does not raise it.
 */
record Replacer(ExecutionContext tools, Bookkeeper books, FlowPlan plan) {
  /** Replaces the contents of a group that is still as planned for, and gives it as it then is. */
  FlowDefinition replace(FlowDefinition planned, Tree snapshot, Consumer<Problem> problems) {
    NifiApi api = tools.api();
    String id = books.groupId();
    HistoryMark mark = HistoryMark.now(api);
    Entity group = api.get(ComponentRef.group(id));
    FlowDefinition before = tools.reader().download(id);
    if (!Drift.isUntouched(planned, before)) {
      throw new Outdated("the group");
    }
    Tree top =
        snapshot
            .get("flowContents")
            .with("name", Tree.of(before.top().name()))
            .with("comments", Tree.of(before.top().text("comments")));
    try {
      api.replace(
          group,
          snapshot.with("flowContents", top),
          () -> !Drift.isUntouched(before, tools.reader().download(id)));
    } finally {
      tools.revisions().forget(group.ref());
    }
    tools.revisions().renew(api, List.of(plan));
    FlowDefinition after = tools.reader().download(id);
    plan.steps(Edit.class).forEach(it -> requireAsPlanned(it, before, after));
    LastMoment moment = LastMoment.after(api, mark);
    moment.lostAdditions("replaced").forEach(problems);
    Table<String, String, Action> edits = HashBasedTable.create();
    moment.since().actions().stream()
        .filter(it -> it.did("Configure"))
        .forEach(it -> edits.put(it.sourceId(), it.field(), it));
    for (Element element : Iterables.concat(after.all(Sort.PROCESSOR), after.all(Sort.SERVICE))) {
      edits
          .row(element.instanceId())
          .values()
          .forEach(it -> restore(after, element, it).ifPresent(problems));
    }
    return after;
  }

  /** The renewed revisions would let an edit through that came right after the replace. */
  private static void requireAsPlanned(Edit edit, FlowDefinition before, FlowDefinition after) {
    Function<FlowDefinition, List<String>> values =
        flow ->
            flow.elements().stream()
                .filter(
                    it -> it.instanceId().equals(edit.component().id()) && it.sort() != Sort.GROUP)
                .flatMap(
                    it ->
                        Stream.concat(
                            edit.values().properties().keySet().stream()
                                .filter(key -> !it.descriptor(key).serviceReference())
                                .map(key -> it.json().get("properties").get(key)),
                            edit.values().settings().keySet().stream()
                                .filter(field -> !field.endsWith("Relationships"))
                                .map(it.json()::get)))
                .map(Tree::render)
                .toList();
    if (!values.apply(before).equals(values.apply(after))) {
      throw new Outdated("a component");
    }
  }

  /**
   * Makes again an edit that fell between the last look and the replace, or tells why it cannot.
   */
  private Optional<Problem> restore(FlowDefinition flow, Element element, Action edit) {
    String name = edit.field();
    String value = edit.after();
    // A replace leaves secrets alone.
    if (Secrets.MASK.equals(value) || Objects.equals(value, element.properties().get(name))) {
      return Optional.empty();
    }
    if (element.json().get("propertyDescriptors").get(name).isNothing() && !isNewProperty(edit)) {
      String message =
          "its %s was set to \"%s\" by hand while NiFi replaced the group, which may have undone that; check it";
      return Optional.of(
          Refusals.of(flow.label(element), message.formatted(name, Secrets.shown(name, value))));
    }
    ComponentRef ref = ComponentRef.of(element);
    tools.revisions().forget(ref);
    books.pause(tools.switches().running(ref));
    Set<String> hidden =
        Maps.filterValues(
                element.json().get("propertyDescriptors").fields(),
                it -> it.get("sensitive").is(true) && it.get("dynamic").is(true))
            .keySet();
    Update again = new Update(Map.of(), Collections.singletonMap(name, value), hidden);
    tools.editor().send(new Edit(ref, again, Set.of(), List.of()), UnaryOperator.identity());
    if (plan.steps(Edit.class).stream()
        .anyMatch(it -> it.component().equals(ref) && it.values().properties().containsKey(name))) {
      throw new Outdated(flow.label(element));
    }
    return Optional.empty();
  }

  /** The history names settings as it does properties, and a few of those start out as nothing. */
  private static boolean isNewProperty(Action edit) {
    return edit.before() == null
        && !Set.of("Comments", "Annotation Data").contains(edit.field())
        && !edit.field().endsWith("Relationships");
  }
}
