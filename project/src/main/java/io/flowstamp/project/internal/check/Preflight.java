package io.flowstamp.project.internal.check;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Template;
import io.flowstamp.project.internal.Build;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * All for which {@code deploy} refuses a flow that has resolved, as far as that needs no server.
 * {@code check} and {@code diff} ask the same. One serves the flows of one run, which it is shown
 * in their order.
 */
public final class Preflight {
  /** The refusal of secrets for an address that is not confidential. */
  public static final String PLAIN_HTTP =
      "the flow holds secrets, which go over plain HTTP only to loopback; use https";

  /** Beside two for each template, since a list may take its templates in turns. */
  private static final int BUILDS_REMEMBERED = 32;

  /**
   * What is wrong with one flow.
   *
   * @param refusals why it cannot be deployed
   * @param invalid why processors and ports that are not disabled could not run
   */
  public record Verdict(List<Problem> refusals, List<Problem> invalid) {
    private static final Verdict SOUND = new Verdict(List.of(), List.of());

    /** Both kinds. */
    public Iterable<Problem> all() {
      return Iterables.concat(refusals, invalid);
    }
  }

  /** Hears of a member, its flow or what was made of that, and what is wrong with it. */
  public interface Listener<T> {
    /** Takes one. */
    void accept(Member member, T made, Verdict verdict);
  }

  /** A flow that failed has been judged, and is not read. */
  private record Read<T>(T made, Optional<SentFlow> sent) {}

  private final Cache<List<?>, Supplier<SentFlow>> alike;
  private final Set<String> contextNames;
  private final boolean anyOwnContext;
  private final SharedContexts contexts = new SharedContexts();
  private final SharedPorts ports = new SharedPorts();

  private Preflight(int templates, Set<String> contextNames) {
    this.alike =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(BUILDS_REMEMBERED + 2L * templates)
            .softValues()
            .build();
    this.contextNames = contextNames;
    this.anyOwnContext = contextNames.stream().anyMatch(Feed::namesOwnContext);
  }

  /** For the members of an inventory. */
  public static Preflight of(Inventory inventory) {
    return of(inventory.templates().stream().map(Template::compiled).toList());
  }

  /** For flows that are stamped from these templates. */
  static Preflight of(Collection<FeedTemplate> templates) {
    return new Preflight(
        templates.size(),
        templates.stream()
            .flatMap(it -> it.flow().components().stream())
            .filter(it -> it.role() == Role.PARAMETERS)
            .map(Component::name)
            .collect(Collectors.toSet()));
  }

  /** Stamps and reads the members on all cores, and judges each beside those before it. */
  public void judge(Inventory inventory, Listener<StampedFlow> listener) {
    judge(inventory, (member, flow) -> flow, listener);
  }

  /** The same, with further work on each flow that is done on all cores too. */
  public <T> void judge(
      Inventory inventory, BiFunction<Member, StampedFlow, T> work, Listener<T> listener) {
    inventory.forEachMember(
        member -> {
          StampedFlow flow = member.stamp();
          return new Read<>(
              work.apply(member, flow),
              Optional.of(flow).filter(it -> !it.failed()).map(this::read));
        },
        (member, it) ->
            listener.accept(
                member, it.made(), it.sent().map(sent -> of(member, sent)).orElse(Verdict.SOUND)));
  }

  private Verdict of(Member member, SentFlow sent) {
    List<Problem> refusals = new ArrayList<>(sent.refusals());
    refusals.addAll(contexts.claim(member.name(), sent));
    refusals.addAll(member.path().isEmpty() ? sent.asSharedServices() : ports.join(member, sent));
    return new Verdict(refusals, sent.invalid());
  }

  /** Judges a flow by itself, as one that no run deploys beside the others. */
  Verdict alone(StampedFlow flow) {
    return flow.failed() ? Verdict.SOUND : new Verdict(read(flow).refusals(), read(flow).invalid());
  }

  /** Judges a flow that is in no inventory, beside those before it. */
  Verdict of(StampedFlow flow) {
    Verdict own = alone(flow);
    List<Problem> refusals = new ArrayList<>(own.refusals());
    refusals.addAll(flow.failed() ? List.of() : contexts.claim(flow.name(), read(flow)));
    return new Verdict(refusals, own.invalid());
  }

  private SentFlow read(StampedFlow flow) {
    // A feed's own context has its name.
    String name = contextNames.contains(flow.name()) || namesItsContext(flow) ? flow.name() : "";
    // The cache is locked only for as long as it takes to enter who reads.
    return alike
        .asMap()
        .computeIfAbsent(
            List.of(Build.of(flow), name), key -> Suppliers.memoize(() -> SentFlow.of(flow)))
        .get();
  }

  /** Two feeds may give the same name, so what each puts into that context has to be read. */
  private boolean namesItsContext(StampedFlow flow) {
    return anyOwnContext
        && flow.resolution().outcomes().stream()
            .map(Change::component)
            .anyMatch(it -> it.role() == Role.PARAMETERS && Feed.namesOwnContext(it.name()));
  }
}
