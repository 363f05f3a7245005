package io.flowstamp.review;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import io.flowstamp.project.Template;
import io.flowstamp.project.internal.check.Preflight;
import io.flowstamp.review.Collation.Findings;
import io.flowstamp.review.Collation.Owner;
import io.flowstamp.review.internal.compare.Causes;
import io.flowstamp.review.internal.compare.Comparisons;
import io.flowstamp.review.internal.page.Faults;
import io.flowstamp.review.internal.page.Listing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds one environment of a project against the same one of its base. Used once. */
final class ProjectComparison {
  /** What is wrong with a member as it is now, and what differs unless it is new. */
  private record Compared(List<Problem> problems, Optional<Findings> findings) {}

  private static final int MOST_HEIRS = 1_000;

  private final Environment head;
  private final Base base;
  private final Collation collation;
  private final List<String> notes = new ArrayList<>();
  private final List<Exhibit> exhibits = new ArrayList<>();
  private final Faults errors = new Faults();
  private final Set<Problem> baseErrors = new LinkedHashSet<>();

  /** What {@code deploy} would refuse, and in which flow. That leaves the differences whole. */
  private final List<Map.Entry<Problem, String>> foretold = new ArrayList<>();

  ProjectComparison(Environment head, Base base) {
    this.head = head;
    this.base = base;
    this.collation = new Collation(base::renamed);
  }

  Review run() {
    // Both are for one server, whose descriptors the base need not have had.
    Environment now = head.asForetold().withSettings(it -> it.withSecrets(false));
    Inventory after = now.inventory(errors::add);
    after.problems().forEach(errors::add);
    Optional<Inventory> before = base.reading(() -> readBase(now));
    if (before.isEmpty()) {
      notes.add(
          base.name()
              + " has no "
              + (base.project().isPresent() ? "environment " + head.name() : "project here")
              + ", so everything is new.");
    }
    compareMembers(before.map(Inventory::members).orElse(List.of()), after);
    before.ifPresent(it -> noteIdleTemplates(it, after));
    baseErrors.stream()
        .map(problem -> base.renamed(problem).as(Severity.WARNING))
        .forEach(errors::add);
    boolean incomplete = !errors.all().isEmpty();
    foretold.forEach(it -> errors.add(it.getKey().as(Severity.WARNING), it.getValue()));
    return new Review(
        Heading.of(head.toString(), base.name(), origins(now)),
        collation,
        exhibits,
        after.feeds().size(),
        notes,
        errors,
        incomplete);
  }

  /** A change may be what mends its base, so the faults of that stop as little as they can. */
  private Optional<Inventory> readBase(Environment now) {
    Optional<Environment> then = base.project().flatMap(now::in);
    then.ifPresent(it -> compareTargets(it, now));
    Optional<Inventory> inventory = then.map(it -> it.inventory(baseErrors::add));
    inventory.ifPresent(it -> baseErrors.addAll(it.problems()));
    return inventory;
  }

  private static Map<String, String> origins(Environment now) {
    return ImmutableMap.of(
        "Environment", now.name(), "Configuration", Joiner.on(", ").join(now.config().files()));
  }

  private void compareTargets(Environment then, Environment now) {
    Causes file = Causes.written(Location.of(now.project().file().toString()), "name");
    String environment = "environment " + now.name();
    collation.compare(
        Owner.NONE,
        "project",
        "name",
        Optional.of(then.project().name()),
        Optional.of(now.project().name()),
        file);
    collation.compare(
        Owner.NONE, environment, "url", then.url(), now.url(), Causes.written(now.origin(), "url"));
    collation.compare(
        Owner.NONE,
        environment,
        "parent",
        then.parent(),
        now.parent(),
        Causes.written(now.origin(), "parent"));
    if (!then.url().equals(now.url()) || !then.parent().equals(now.parent())) {
      notes.add(
          "At a new url or parent every feed starts afresh, and loads all its data again, unless it is the same group under a new name or address. To go on where the feeds stopped, use state save and deploy --state.");
    }
    noteRenaming("project", then.project().name(), now.project().name(), now.project().formerly());
    noteRenaming("environment", then.name(), now.name(), now.formerly());
  }

  private void noteRenaming(String what, String then, String now, List<String> formerly) {
    if (!then.equals(now) && !formerly.contains(then)) {
      notes.add(
          "The %s was %s; say so with formerly: %2$s, or it no longer owns what it has deployed."
              .formatted(what, then));
    }
  }

  private void compareMembers(List<Member> before, Inventory after) {
    Map<List<String>, Member> unclaimed = new LinkedHashMap<>();
    before.forEach(member -> unclaimed.put(member.path(), member));
    Map<Member, Member> earlier = new HashMap<>();
    for (Member now : after.members()) {
      Optional.ofNullable(unclaimed.remove(now.path()))
          .or(() -> now.formerly().map(unclaimed::remove))
          .ifPresent(then -> earlier.put(now, then));
    }
    ListMultimap<String, Member> newcomers = MultimapBuilder.hashKeys().linkedListValues().build();
    Preflight.of(after)
        .judge(
            after,
            (now, stamped) -> compare(earlier.get(now), stamped),
            (now, it, verdict) -> {
              verdict.all().forEach(refusal -> foretold.add(Map.entry(refusal, now.name())));
              it.problems().stream()
                  .filter(Problem::isError)
                  .forEach(error -> errors.add(error, now.name()));
              exhibit(Optional.ofNullable(earlier.get(now)), Optional.of(now));
              if (it.findings().isPresent()) {
                Member then = Objects.requireNonNull(earlier.get(now));
                compareEntries(then, now);
                compareWiring(base.project().orElseThrow(), then, now);
                collation.add(Owner.of(now), it.findings().get());
              } else {
                add(now);
                now.feed().ifPresent(feed -> newcomers.put(now.template().name(), now));
              }
            });
    // A feed whose line or template cannot be read has not gone.
    boolean allRead = after.problems().isEmpty() && after.passedOver() == 0;
    for (Member gone : unclaimed.values()) {
      if (allRead && (!errors.anyOutside() || hasTemplateOf(gone, after))) {
        remove(gone, after, newcomers);
        exhibit(Optional.of(gone), Optional.empty());
      }
    }
  }

  private static boolean hasTemplateOf(Member member, Inventory all) {
    return Iterables.any(all.templates(), it -> it.name().equals(member.template().name()));
  }

  private void exhibit(Optional<Member> then, Optional<Member> now) {
    Listing listing =
        now.map(it -> Listing.of(it, Optional.of(head.project())))
            .orElseGet(() -> Listing.ofRemoved(then.orElseThrow()));
    exhibits.add(
        Exhibit.of(
            listing.name(), listing, () -> then.map(Member::stamp), () -> now.map(Member::stamp)));
  }

  private Compared compare(@Nullable Member then, StampedFlow stamped) {
    return new Compared(
        stamped.problems(),
        Optional.ofNullable(then).map(it -> collation.find(it.stamp(), stamped, false)));
  }

  private void add(Member now) {
    collation.add(Owner.of(now), now.origin());
    Optional<String> formerly = now.formerly().map(path -> String.join("/", path));
    collation.compare(
        Owner.of(now),
        "",
        "deploy.formerly",
        Optional.empty(),
        formerly,
        Causes.written(now.origin(), "deploy.formerly"));
    collation.compare(
        Owner.of(now),
        "",
        "deploy.state",
        Optional.empty(),
        state(now),
        Causes.written(now.origin(), "deploy.state"));
  }

  private void remove(Member gone, Inventory after, ListMultimap<String, Member> newcomers) {
    Optional<Location> absence = after.absence(gone.path());
    Causes causes =
        absence.map(it -> Causes.written(it, "deploy.state")).orElse(Causes.dropped(gone.origin()));
    collation.remove(Owner.of(gone), causes, gone.stamp());
    List<Member> heirs = newcomers.get(gone.template().name());
    if (absence.isEmpty() && !heirs.isEmpty()) {
      // A feed that only changes its category keeps its name.
      Member heir =
          heirs.stream()
              .limit(MOST_HEIRS)
              .filter(
                  it ->
                      Objects.equals(Iterables.getLast(it.path()), Iterables.getLast(gone.path())))
              .findFirst()
              .orElse(heirs.get(0));
      heirs.remove(heir);
      notes.add(
          "If %s is %s under a new name, say so in its deploy.formerly; else it starts afresh."
              .formatted(heir, gone));
    }
  }

  private void compareEntries(Member then, Member now) {
    Owner owner = Owner.of(now);
    if (!then.path().equals(now.path())) {
      collation.move(owner, then.name(), now.origin());
    }
    collation.compare(
        owner, "", "deploy.state", state(then), state(now), lineOf(now, "deploy.state"));
    collation.compare(
        owner, "", "deploy.expect", expect(then), expect(now), lineOf(now, "deploy.expect"));
    if (now.feed().isPresent()) {
      collation.compare(
          owner,
          "",
          "template",
          Optional.of(then.template().name()),
          Optional.of(now.template().name()),
          lineOf(now, "templateName"));
    }
  }

  private void compareWiring(Project earlier, Member then, Member now) {
    collation.compareWiring(
        Owner.of(now),
        then.links(),
        now.links(),
        port -> earlier.originOfLink(then.template(), port),
        port -> head.project().originOfLink(now.template(), port));
  }

  private void noteIdleTemplates(Inventory before, Inventory after) {
    Map<String, Template> earlier = Maps.uniqueIndex(before.templates(), Template::name);
    for (Template now : after.templates()) {
      Template then = earlier.get(now.name());
      if (after.feeds().stream().noneMatch(feed -> feed.template().name().equals(now.name()))
          && (then == null
              || !Comparisons.asTheyStand(then.compiled().flow(), now.compiled().flow())
                  .contrasts()
                  .isEmpty())) {
        notes.add("The template " + now.name() + " is new or changed, but no feed uses it.");
      }
    }
  }

  private static Optional<String> state(Member member) {
    return member.state().map(state -> state.name().toLowerCase(Locale.ROOT));
  }

  private static Optional<String> expect(Member member) {
    return member.expect().map(Durations::text);
  }

  private static Causes lineOf(Member member, String field) {
    return Causes.written(
        member.feed().map(it -> it.originOf(it.field(Feed.PREFIX + field))).orElse(member.origin()),
        field);
  }
}
