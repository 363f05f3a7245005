package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.parameters.Bindings;
import io.flowstamp.deploy.internal.parameters.Bindings.Use;
import io.flowstamp.deploy.internal.parameters.FlowContexts;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.check.Preflight;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What NiFi would take without a word and get wrong, or fail on half way. */
record Obstacles(LiveComparison comparison, PlanningContext run) {
  /** Those in the flow itself. */
  List<Problem> inFlow(List<String> secrets) {
    List<Problem> problems = new ArrayList<>();
    FlowDefinition flow = comparison.wanted().flow();
    for (Element element : Iterables.concat(flow.all(Sort.PROCESSOR), flow.all(Sort.SERVICE))) {
      if (comparison.live(element).isEmpty()) {
        missingType(element).ifPresent(problems::add);
        problems.addAll(
            unsetSecrets(element, flow.parent(element).orElse(flow.top()).text(Format.CONTEXT)));
      }
    }
    for (Element context : flow.all(Sort.PARAMETER_CONTEXT)) {
      String name =
          run.contexts().names(comparison.wanted()).getOrDefault(context.identifier(), "");
      problems.addAll(
          run.state().held().containsKey(name) ? List.of() : unsetSecrets(context, name));
    }
    flow.all(Sort.GROUP).forEach(group -> problems.addAll(missingParameters(group)));
    if (!secrets.isEmpty() && !run.request().confidential()) {
      problems.add(Refusals.of("", Preflight.PLAIN_HTTP));
    }
    return problems;
  }

  /** NiFi would make a ghost of it. */
  private Optional<Problem> missingType(Element element) {
    Catalog catalog = run.state().catalog();
    if (catalog.bundleFor(element).isPresent()) {
      return Optional.empty();
    }
    String type = element.type();
    List<String> offered = catalog.bundles().get(type).stream().map(Catalog::coordinates).toList();
    String message =
        offered.isEmpty()
            ? "the server has no %s; install its NAR%s"
                .formatted(type, Nearest.offer(Nearest.within(3, type, catalog.bundles().keySet())))
            : "the server has %s in several bundles; name one of %s in the flow"
                .formatted(type, offered);
    return Optional.of(Problem.of(Kind.UNKNOWN_TYPE, label(element), message));
  }

  /** An empty secret leaves the server's as it is, which takes one. */
  private List<Problem> unsetSecrets(Element element, String context) {
    List<Problem> problems = new ArrayList<>();
    SetMultimap<String, String> unset = comparison.wanted().unsetSecrets().get();
    String prefix = Wanted.place(element.identifier(), "");
    for (String place : Sets.filter(unset.keySet(), it -> it.startsWith(prefix))) {
      String key = place.substring(prefix.length());
      List<String> parameters =
          element.sort() == Sort.PARAMETER_CONTEXT
              ? List.of(key)
              : ParameterUse.namesIn(element.properties().get(key));
      Map<String, Parameter> readable = Context.effective(context, run.contexts().after());
      if (parameters.stream().noneMatch(it -> hasValue(readable.get(it)))
          && !element.isDisabled()) {
        String message =
            "the variable %s is not set, and this is new, so the server has no secret to keep; set it, to nothing if there is to be none";
        // The real run may well have what a dry one lacks.
        problems.add(
            Refusals.of(
                    label(element) + " / " + key,
                    message.formatted(String.join(", ", unset.get(place))))
                .as(run.has(RunOption.DRY_RUN) ? Severity.WARNING : Severity.ERROR));
      }
    }
    return problems;
  }

  private List<Problem> missingParameters(Element group) {
    String context = group.text(Format.CONTEXT);
    Set<String> readable = Context.effective(context, run.contexts().after()).keySet();
    boolean provided =
        comparison.wanted().flow().contexts(group).stream().anyMatch(FlowContexts::isProvided);
    // A shared service without a context of its own reads the parent's.
    Set<String> ofParent =
        comparison.wanted().isService() && context.isEmpty()
            ? Context.effective(run.state().top().contents().context(), run.contexts().after())
                .keySet()
            : Set.of();
    return Bindings.in(group).stream()
        .filter(it -> !provided && !it.user().isDisabled())
        .filter(it -> !readable.contains(it.parameter()) && !ofParent.contains(it.parameter()))
        .map(
            it ->
                Refusals.of(
                    label(it.user()) + " / " + it.property(),
                    "neither the flow nor the server has a parameter \"%s\" for %s; add it to one of them%s"
                        .formatted(
                            it.parameter(),
                            context.isEmpty()
                                ? "a group without a context"
                                : Context.label(context),
                            Nearest.offer(it.parameter(), readable))))
        .toList();
  }

  /** Those in changing the live group so. */
  List<Problem> inUpdate(Updates updates) {
    List<Problem> problems = new ArrayList<>();
    FlowDefinition live = comparison.live();
    Activity activity = run.state().activity();
    for (Pair pair : comparison.pairs()) {
      Element old = pair.live();
      if (old != null
          && old.sort() == Sort.CONNECTION
          && updates.dropped.contains(pair.key())
          && activity.queuedIn(old.instanceId()) > 0) {
        problems.add(Refusals.stillQueued(live.label(old), activity.queuedIn(old.instanceId())));
      }
    }
    if (!run.has(RunOption.OVERWRITE)) {
      live.all(Sort.GROUP).forEach(group -> problems.addAll(lostValues(group)));
    }
    return problems;
  }

  /** What people filled in does not follow a group to another context. */
  private List<Problem> lostValues(Element group) {
    String from = group.text(Format.CONTEXT);
    String to = Bindings.bindingInGit(comparison, group);
    if (to.isEmpty() || run.contexts().nameAfter(from).equals(to)) {
      return List.of();
    }
    Map<String, Parameter> before = Context.effective(from, run.state().contexts());
    Map<String, Parameter> after = Context.effective(to, run.contexts().after());
    return Bindings.in(group).stream()
        .map(Use::parameter)
        .distinct()
        .filter(
            name ->
                !comparison.wanted().lacksSecrets()
                    && hasValue(before.get(name))
                    && after.containsKey(name)
                    && !hasValue(after.get(name)))
        .map(
            name ->
                Refusals.of(
                    Context.label(to),
                    "it takes the place of \"%s\", where %s has a value, but has none for it; give it one with nifi.parameter.%2$s"
                        .formatted(from, name)))
        .toList();
  }

  private static boolean hasValue(@Nullable Parameter parameter) {
    return parameter != null && parameter.value() != null;
  }

  /**
   * The groups in and around a place that are under version control. NiFi refuses to replace such a
   * group, and would show any other change as a local one.
   */
  static List<Problem> versionControl(Place place, ServerState state) {
    Set<String> versioned = state.activity().versioned();
    if (versioned.isEmpty()) {
      return List.of();
    }
    Stream<LiveGroup> around =
        Stream.concat(Stream.of(place.path()), place.group().map(LiveGroup::path).stream())
            .flatMap(
                path ->
                    IntStream.rangeClosed(0, path.size()).mapToObj(depth -> path.subList(0, depth)))
            .flatMap(path -> state.at(path).stream());
    return Stream.concat(
            around,
            place.group().filter(it -> !it.equals(state.top())).stream().flatMap(LiveGroup::tree))
        .filter(it -> versioned.contains(it.id()))
        .distinct()
        .map(
            it ->
                Refusals.of(
                    "group \"" + (it.path().isEmpty() ? state.parent().name() : it) + "\"",
                    "is under NiFi's version control; stop version control for it first"))
        .toList();
  }

  private String label(Element element) {
    return comparison.wanted().flow().label(element);
  }
}
