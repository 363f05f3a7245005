package io.flowstamp.deploy.internal.request;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import io.flowstamp.resolve.Change;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One flow, or one shared service, as git has it.
 *
 * @param service the name of the shared service; empty for a flow
 * @param resolved the keys and values of the properties that a rule, a key or the feed has set
 * @param resolvedSecrets those of them that were given a secret
 * @param lacksSecrets whether secrets were left out, since they were not at hand
 * @param masks what reports may show of its values
 * @param unsetSecrets the variables for want of which a secret is empty, by the {@link #place} of
 *     its property or parameter
 * @param remarks the resolver's warnings and notes
 * @param isEarlier whether it is what the server had before a wave, and not what git has
 */
public record Wanted(
    Member member,
    String service,
    FlowDefinition flow,
    Set<Map.Entry<String, String>> resolved,
    Set<Map.Entry<String, String>> resolvedSecrets,
    boolean lacksSecrets,
    Supplier<Masks> masks,
    Supplier<SetMultimap<String, String>> unsetSecrets,
    List<Problem> remarks,
    boolean isEarlier) {
  private static final int UUID_LENGTH = 36;

  /** The server itself is asked for parameters and types, and converting for it is no news. */
  private static final Set<Kind> MOOT =
      Set.of(Kind.UNKNOWN_PARAMETER, Kind.UNKNOWN_TYPE, Kind.CONVERTED);

  /**
   * Stamps a member: a flow gives one, the shared services give one each.
   *
   * @throws FlowstampException if it does not resolve
   */
  public static List<Wanted> of(Member member, Descriptors descriptors) {
    return of(member, member.stamp(), List.of(), descriptors);
  }

  /** The same for a member that is stamped; why it could not run is a note until it is to. */
  static List<Wanted> of(
      Member member, StampedFlow stamped, List<Problem> invalid, Descriptors descriptors) {
    FlowDefinition flow = FlowDefinition.parse(member.name(), stamped.bytes(), descriptors);
    Set<Map.Entry<String, String>> secrets = new HashSet<>();
    Set<Map.Entry<String, String>> resolved = new HashSet<>();
    boolean lacking = false;
    for (Change change : stamped.changes()) {
      if (change.after() != null) {
        resolved.add(Map.entry(change.key(), change.after()));
        if (change.isSecret()) {
          secrets.add(Map.entry(change.key(), change.after()));
        }
      }
      lacking |=
          change.isWithheld() || change.deferred().stream().anyMatch(it -> it.value() == null);
    }
    List<Problem> remarks =
        Stream.concat(
                stamped.problems().stream().filter(it -> !MOOT.contains(it.kind())),
                invalid.stream().map(it -> it.as(Severity.NOTE)))
            .toList();

    Wanted whole =
        new Wanted(
            member,
            "",
            flow,
            resolved,
            secrets,
            lacking,
            Suppliers.memoize(() -> Masks.of(stamped.changes())),
            Suppliers.memoize(() -> unsetSecrets(stamped.explanation())),
            remarks,
            false);
    return member.path().isEmpty() ? whole.services() : List.of(whole);
  }

  private static SetMultimap<String, String> unsetSecrets(List<Change> changes) {
    ImmutableSetMultimap.Builder<String, String> unset = ImmutableSetMultimap.builder();
    for (Change change : changes) {
      boolean empty =
          (change.isSensitive() && Strings.isNullOrEmpty(change.after()))
              || change.deferred().stream()
                  .anyMatch(it -> it.sensitive() && Strings.isNullOrEmpty(it.value()));
      unset.putAll(
          place(change.component().id(), change.key()),
          empty ? change.unsetVariables() : List.of());
    }
    return unset.build();
  }

  /** The key of a component's property among the {@link #unsetSecrets}. */
  public static String place(String identifier, String key) {
    return identifier + "/" + key;
  }

  private List<Wanted> services() {
    return flow.top().children(Sort.SERVICE).stream().map(this::alone).toList();
  }

  /** One of its problems as it weighs where the flow is to run. */
  public Problem whenRunning(Problem problem) {
    return problem.kind() == Kind.NOT_STARTED && remarks.contains(problem)
        ? problem.as(Severity.ERROR)
        : problem;
  }

  private Wanted alone(Element service) {
    Map<String, String> others = new HashMap<>();
    Stream.concat(flow.all(Sort.SERVICE).stream(), flow.all(Sort.EXTERNAL_SERVICE).stream())
        .filter(it -> !it.equals(service))
        .forEach(it -> others.put(it.identifier(), it.name()));
    String contexts = Sort.PARAMETER_CONTEXT.list();
    Tree snapshot =
        Service.snapshot("", flow.top().text(Format.CONTEXT), List.of(service.json()), others)
            .with(contexts, flow.snapshot().get(contexts));
    return new Wanted(
        member,
        service.name(),
        flow.with(snapshot),
        resolved,
        resolvedSecrets,
        lacksSecrets,
        masks,
        unsetSecrets,
        remarks,
        isEarlier);
  }

  /** What tells it from all others below its parent. */
  public FlowId id() {
    return isService() ? FlowId.service(service) : FlowId.flow(member.name());
  }

  /** Whether it is a shared service, which lives in the parent itself. */
  public boolean isService() {
    return !service.isEmpty();
  }

  /** This one with its parameter contexts under the names that they have on the server. */
  public Wanted withContexts(Map<String, String> names) {
    if (names.entrySet().stream().allMatch(it -> it.getKey().equals(it.getValue()))) {
      return this;
    }
    FlowDefinition renamed =
        flow.edit(
            (element, json) -> {
              String name = names.get(element.text(Format.CONTEXT));
              return name == null ? json : json.with(Format.CONTEXT, Tree.of(name));
            });
    return with(renamed);
  }

  /** This one as the server had it before a wave. Its secrets are not at hand. */
  public Wanted earlier(FlowDefinition before) {
    return new Wanted(
        member,
        service,
        before,
        Set.of(),
        Set.of(),
        true,
        masks,
        ImmutableSetMultimap::of,
        List.of(),
        true);
  }

  /**
   * How its output ports lead to shared flows. As it was before a wave, it may lack one that git
   * has.
   */
  public List<SharedLink> links() {
    return member.links().stream()
        .filter(
            link ->
                !isEarlier
                    || flow.top().children(Sort.OUTPUT_PORT).stream()
                        .anyMatch(it -> it.name().equals(link.outputPort())))
        .toList();
  }

  /** This one with another flow. */
  public Wanted with(FlowDefinition other) {
    return new Wanted(
        member,
        service,
        other,
        resolved,
        resolvedSecrets,
        lacksSecrets,
        masks,
        unsetSecrets,
        remarks,
        isEarlier);
  }

  /**
   * The service of this flow that a value is the id of. A {@code flow.json} has its server's ids.
   */
  public Optional<Element> inside(Element user, String value) {
    return flow.service(user, value)
        .filter(it -> it.sort() == Sort.SERVICE)
        .or(
            () ->
                value.length() == UUID_LENGTH
                    ? flow.all(Sort.SERVICE).stream()
                        .filter(it -> it.instanceId().equals(value))
                        .findFirst()
                    : Optional.empty());
  }

  /** The name or id of the service outside this flow that a property refers to. */
  public Optional<String> outside(Element user, String key, String value) {
    if (value.isEmpty() || ParameterUse.isAlone(value) || inside(user, value).isPresent()) {
      return Optional.empty();
    }
    return flow.service(user, value)
        .map(Element::name)
        .or(() -> Optional.of(value).filter(it -> user.descriptor(key).serviceReference()));
  }

  /** Which of these shared services its own services refer to. */
  public List<String> uses(Set<String> shared) {
    return flow.all(Sort.SERVICE).stream()
        .flatMap(
            it ->
                it.properties().entrySet().stream()
                    .flatMap(p -> outside(it, p.getKey(), p.getValue()).stream()))
        .filter(shared::contains)
        .toList();
  }

  /** Its name, never its values. */
  @Override
  public String toString() {
    return id().toString();
  }
}
