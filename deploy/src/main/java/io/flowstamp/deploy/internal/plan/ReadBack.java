package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.SetMultimap;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.Drift.Item;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.drift.SecretUpdates;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.parameters.FlowContexts;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Definition;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Compares a group, as it is after the steps, with what they were meant to make of it.
 *
 * @param entry what the record is to hold if all went as planned
 * @param meant by the key of each component, the names of the values that single requests set
 * @param imported the keys of the components that NiFi imported, and may have migrated
 * @param contexts the flow's contexts, under their names on the server
 */
public record ReadBack(
    Wanted wanted,
    ServerState state,
    Entry entry,
    SetMultimap<String, String> meant,
    Set<String> imported,
    List<Context> contexts) {

  /**
   * What was found.
   *
   * @param definition what to record, unless one of the problems is an error
   */
  public record Result(Definition definition, List<Problem> problems) {}

  /**
   * Compares.
   *
   * @param untouched tells whether nobody has edited a component since it was made
   * @param atDefault tells, by its component and its key, whether a property is at its default
   */
  public Result check(
      FlowDefinition live,
      Predicate<ComponentRef> untouched,
      BiPredicate<ComponentRef, String> atDefault) {
    LiveComparison comparison = LiveComparison.of(live, wanted, state.catalog(), state.services());
    Drift drift = Drift.since(entry.definition(), comparison);
    Set<String> accepted = new HashSet<>();
    List<String> wrong = new ArrayList<>();
    List<String> rewritten = new ArrayList<>();
    List<String> edited = new ArrayList<>();
    for (Item item : drift.items()) {
      Pair pair = item.pair();
      boolean wasImported = imported.contains(pair.key());
      List<Delta> open =
          item.due().stream().filter(it -> !isUnknownDefault(comparison, it, atDefault)).toList();
      List<Delta> failed =
          open.stream()
              .filter(it -> wasImported ? isFault(comparison, it) : isMeant(pair, it))
              .toList();
      Element element = pair.live();
      boolean asLeft =
          open.isEmpty()
              || (failed.isEmpty()
                  && element != null
                  && isOfImport(pair, wasImported)
                  && untouched.test(ComponentRef.of(element)));
      if (asLeft) {
        accepted.add(pair.key());
        open.stream()
            .filter(it -> isWorthTelling(comparison, it))
            .forEach(it -> rewritten.add(DriftText.asEdit(drift, it)));
      } else {
        open.forEach(
            it ->
                (failed.contains(it) ? wrong : edited)
                    .add(
                        failed.contains(it)
                            ? DriftText.of(drift, it)
                            : DriftText.asEdit(drift, it)));
      }
    }
    wrong.addAll(parameters(live));
    List<Problem> problems = new ArrayList<>();
    report(
        problems,
        Severity.ERROR,
        "NiFi reported success, but the server does not hold what was sent; still to do",
        wrong);
    report(
        problems,
        Severity.WARNING,
        "NiFi changed values as it imported them; give the template its values",
        rewritten);
    report(
        problems,
        Severity.WARNING,
        "the group was edited by hand during the run; the edits are kept, and the next run will refuse them",
        edited);
    Map<String, Applied> components =
        new HashMap<>(wanted.isService() ? Map.of() : entry.definition().components());
    // A new service goes by its id on the server, which the plan could not know.
    comparison.pairs().forEach(it -> components.remove(it.key()));
    components.putAll(drift.accepting(accepted));
    Map<String, String> seals = SecretUpdates.seals(comparison, wanted.id(), state.seal());
    return new Result(
        entry.definition().with(components).sealing(seals, state.seal().fingerprint()), problems);
  }

  /** NiFi also renames a port for other servers, if any group has one of that name. */
  private static boolean isWorthTelling(LiveComparison comparison, Delta delta) {
    return delta instanceof PropertyChanged it
        ? it.values().to() != null && comparison.isDeclared(it.element(), it.key())
        : VisibleValues.nameOf(delta).equals("name");
  }

  private boolean isMeant(Pair pair, Delta delta) {
    return meant.containsKey(pair.key())
        && (delta instanceof Removed
            || delta instanceof Added
            || meant.containsEntry(pair.key(), VisibleValues.nameOf(delta)));
  }

  /** A migration may make a service, which then is the import's too. */
  private boolean isOfImport(Pair pair, boolean wasImported) {
    return wasImported
        || (!imported.isEmpty() && pair.wanted() == null && pair.element().sort() == Sort.SERVICE);
  }

  /**
   * What no migration excuses: a missing part or route, another service, or another value than a
   * person gave.
   */
  private boolean isFault(LiveComparison comparison, Delta delta) {
    if (delta instanceof PropertyChanged it
        && it.values().to() != null
        && comparison.isDeclared(it.element(), it.key())) {
      String value = it.values().to();
      boolean service =
          wanted.flow().service(it.element(), value).isPresent()
              || it.element().descriptor(it.key()).serviceReference();
      return service
          ? !it.element().isDisabled()
          : wanted.resolved().contains(Map.entry(it.key(), value));
    }
    return delta instanceof Added || delta instanceof Rerouted;
  }

  /** A property that is unset comes back with its default, which the manifest may not tell. */
  private boolean isUnknownDefault(
      LiveComparison comparison, Delta delta, BiPredicate<ComponentRef, String> atDefault) {
    return delta instanceof PropertyChanged it
        && it.values().to() == null
        && meant.containsEntry(
            comparison.pair(it.element()).orElseThrow().key(), VisibleValues.nameOf(it))
        && !it.element().type().isEmpty()
        && state.catalog().target().type(it.element().type()).isEmpty()
        && atDefault.test(ComponentRef.of(it.before()), it.key());
  }

  private List<String> parameters(FlowDefinition live) {
    List<String> wrong = new ArrayList<>();
    for (Context context : contexts) {
      FlowContexts.held(live, context.name())
          .map(Element::properties)
          .ifPresent(
              held ->
                  context.parameters().values().stream()
                      .filter(it -> it.value() != null && !it.sensitive() && it.service() == null)
                      .filter(it -> !held.getOrDefault(it.name(), "").equals(it.value()))
                      .forEach(
                          it ->
                              wrong.add(
                                  Context.label(context.name())
                                      + ", "
                                      + DriftText.change(
                                          wanted.masks().get(),
                                          new Parameter(
                                              it.name(), held.get(it.name()), false, "", null),
                                          it))));
    }
    return wrong;
  }

  private static void report(
      List<Problem> problems, Severity severity, String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      problems.add(
          Problem.of(Kind.SERVER_FAILURE, "", Refusals.listed(heading, lines).strip())
              .as(severity));
    }
  }

  /** Never the values. */
  @Override
  public String toString() {
    return wanted.toString();
  }
}
