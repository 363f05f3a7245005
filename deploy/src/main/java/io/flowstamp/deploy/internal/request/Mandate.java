package io.flowstamp.deploy.internal.request;

import static java.util.stream.Collectors.toSet;

import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Provenance;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.internal.GitHead;
import io.flowstamp.project.internal.NamePattern;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Whose run this is, and what it was told beside its flows and its {@link RunOption}s.
 *
 * @param source what the record is to hold of the run
 * @param isAhead whether what an earlier run deployed is newer than this checkout
 * @param only the patterns that narrow the run
 * @param listed the names of all flows of the project, also those that are not picked; none if they
 *     are not all known
 * @param mostPruned how many feeds may be removed; none for the usual limit
 * @param saved the states that new feeds are to go on from
 */
public record Mandate(
    Provenance source,
    Owner owner,
    Predicate<Provenance> isAhead,
    List<String> only,
    Optional<Set<String>> listed,
    OptionalInt mostPruned,
    Optional<SavedState> saved) {

  /** That of a flow by itself, below this parent of a server of this release. */
  public static Mandate of(String parent, String nifi) {
    return of(new Provenance("", parent, "", 0, nifi, 0, Map.of()), Owner.NONE, it -> false);
  }

  /** That of a project, with the commit that it has checked out. */
  public static Mandate of(Environment environment, String parent, String nifi) {
    Optional<GitHead> head = GitHead.of(environment.project().folder());
    Map<String, Boolean> ahead = new ConcurrentHashMap<>();
    return of(
        new Provenance(
            environment.name(),
            parent,
            head.map(GitHead::commit).orElse(""),
            head.map(GitHead::committed).orElse(0L),
            nifi,
            0,
            Map.of()),
        Owner.of(environment),
        it ->
            head.isPresent()
                && ahead.computeIfAbsent(
                    it.commit(), commit -> head.get().isBehind(commit, it.committed())));
  }

  private static Mandate of(Provenance source, Owner owner, Predicate<Provenance> isAhead) {
    return new Mandate(
        source, owner, isAhead, List.of(), Optional.empty(), OptionalInt.empty(), Optional.empty());
  }

  /** This one for the flows that these patterns pick of an inventory. */
  public Mandate narrowed(Inventory whole, List<String> patterns) {
    Optional<Set<String>> names =
        Optional.of(whole)
            .filter(Inventory::isComplete)
            .map(it -> it.members().stream().map(Member::name).collect(toSet()));
    return new Mandate(source, owner, isAhead, patterns, names, mostPruned, saved);
  }

  /** This one with a limit to pruning, and with saved states. */
  public Mandate with(OptionalInt most, Optional<SavedState> states) {
    return new Mandate(source, owner, isAhead, only, listed, most, states);
  }

  /**
   * Whether a pattern picks this very flow, which then is more than one that a picked feed needs.
   */
  public boolean names(FlowId flow) {
    return only.stream().anyMatch(it -> NamePattern.of(it).picks(flow.path()));
  }
}
