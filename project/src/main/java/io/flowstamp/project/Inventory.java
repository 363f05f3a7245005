package io.flowstamp.project;

import com.google.common.collect.Lists;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.internal.NamePattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All that belongs below one parent on a server: the shared services, the shared flows, and each
 * feed with its template. It comes from an {@link Environment}, or from one flow. Immutable.
 */
public final class Inventory {
  private static final int AT_ONCE = 256;

  private final Optional<String> owner;
  private final List<Template> templates;
  private final Optional<Member> services;
  private final List<Member> shared;
  private final ListedFeeds feeds;
  private final boolean complete;

  private Inventory(
      Optional<String> owner,
      List<Template> templates,
      Optional<Member> services,
      List<Member> shared,
      ListedFeeds feeds,
      boolean complete) {
    this.owner = owner;
    this.templates = templates;
    this.services = services;
    this.shared = shared;
    this.feeds = feeds;
    this.complete = complete;
  }

  /**
   * One flow with these feeds. Those whose {@code templateName} is another are passed over.
   *
   * @throws FlowstampException if it is a shared flow, or all the feeds are for other templates
   */
  public static Inventory of(FeedTemplate flow, Stream<FeedEntry> feeds) {
    Template template = Template.of(flow);
    Location file = Location.of(template.file().toString());
    if (flow.isShared()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED, file, "a shared flow serves all feeds; deploy it without any");
    }
    ListedFeeds listed = ListedFeeds.read(feeds, List.of(template), false);
    if (listed.passedOver() > 0 && listed.members().isEmpty() && listed.problems().isEmpty()) {
      throw new FlowstampException(
          Kind.UNMATCHED_FEED_ENTRY,
          file,
          "each feed has another templateName than " + template.name());
    }
    return single(template, List.of(), listed);
  }

  /** A shared flow, a flow that needs no feed, or an archive with the feed that it holds. */
  public static Inventory of(FeedTemplate flow) {
    Template template = Template.of(flow);
    String name = flow.flow().name();
    if (flow.isShared()) {
      return single(
          template,
          List.of(Member.withoutFeed(template, Member.SHARED, name)),
          unlisted(List.of()));
    }
    return flow.feed()
        .map(feed -> of(flow, Stream.of(FeedEntry.of(feed))))
        .orElseGet(
            () ->
                single(template, List.of(), unlisted(List.of(Member.withoutFeed(template, name)))));
  }

  private static Inventory single(Template template, List<Member> shared, ListedFeeds feeds) {
    List<Template> templates = List.of(template);
    return new Inventory(
        Optional.empty(),
        templates,
        Optional.empty(),
        withCarried(shared, templates),
        feeds,
        false);
  }

  static Inventory of(
      ProjectFile project, Templates flows, List<Path> ownFeeds, List<Path> otherFeeds) {
    List<Path> lists = otherFeeds.isEmpty() ? project.feeds() : otherFeeds;
    List<Template> templates = flows.forFeeds();
    ListedFeeds feeds;
    boolean complete;
    if (lists.isEmpty() && !hasOwnLists(project)) {
      feeds = ListedFeeds.ofTemplates(templates);
      // Where a template asks for a feed, the list has gone astray; its feeds are not retired.
      complete =
          feeds.problems().isEmpty()
              && feeds.members().stream()
                  .flatMap(member -> member.stamp().problems().stream())
                  .noneMatch(problem -> problem.kind() == Kind.MISSING_FIELD);
    } else {
      try (Stream<FeedEntry> entries = FeedList.of(lists).allowingEmpty().stream()) {
        boolean plain = ownFeeds.isEmpty() || !otherFeeds.isEmpty();
        feeds =
            ListedFeeds.read(
                plain ? entries : under(entries, ownFeeds), templates, flows.allRead());
      }
      complete = feeds.problems().isEmpty() && otherFeeds.isEmpty();
    }
    List<Member> shared =
        flows.shared().stream()
            .map(it -> Member.withoutFeed(it, Member.SHARED, it.name()))
            .toList();
    return new Inventory(
        Optional.of(project.name()),
        templates,
        flows.services().map(Member::withoutFeed),
        withCarried(shared, templates),
        feeds,
        complete && flows.problems().isEmpty());
  }

  private static boolean hasOwnLists(ProjectFile project) {
    Set<String> names = EnvironmentFiles.feedLists(project).keySet();
    return project.environments().stream().anyMatch(it -> names.contains(it.name()));
  }

  private static Stream<FeedEntry> under(Stream<FeedEntry> listed, List<Path> ownLists) {
    try (Stream<FeedEntry> own = FeedList.of(ownLists).allowingEmpty().stream()) {
      return OwnFeeds.over(listed.toList(), own.toList()).stream();
    }
  }

  private static ListedFeeds unlisted(List<Member> members) {
    return new ListedFeeds(members, Map.of(), List.of(), 0, false);
  }

  // Kylo puts a copy of a shared flow into the archive of each template that uses it.
  private static List<Member> withCarried(List<Member> shared, List<Template> templates) {
    Map<String, Member> byName = new LinkedHashMap<>();
    shared.forEach(member -> byName.put(member.name(), member));
    for (Template template : templates) {
      template.compiled().sharedFlows().stream()
          .map(flow -> Member.carriedBy(template, flow))
          .forEach(member -> byName.putIfAbsent(member.name(), member));
    }
    return List.copyOf(byName.values());
  }

  /** The name of the project; empty for one flow by itself. */
  public Optional<String> owner() {
    return owner;
  }

  /** The templates for feeds, also those that no feed uses. */
  public List<Template> templates() {
    return templates;
  }

  /** The flow of the controller services that live in the parent itself. */
  public Optional<Member> services() {
    return services;
  }

  /** The flows that all feeds share. */
  public List<Member> sharedFlows() {
    return shared;
  }

  /** The feeds in the order of their list. Without a list, each template stands for itself. */
  public List<Member> feeds() {
    return feeds.members();
  }

  /** The services, the shared flows and the feeds, each before those that need it. */
  public List<Member> members() {
    return Stream.of(services.stream().toList(), shared, feeds()).flatMap(List::stream).toList();
  }

  /**
   * Works on the members on all cores, a few at a time so that their results need not all be held.
   *
   * @param listener hears of each in order, on the calling thread
   * @hidden
   */
  public <T> void forEachMember(Function<Member, T> work, BiConsumer<Member, T> listener) {
    for (List<Member> some : Lists.partition(members(), AT_ONCE)) {
      List<T> results = some.parallelStream().map(work).toList();
      for (int i = 0; i < some.size(); i++) {
        listener.accept(some.get(i), results.get(i));
      }
    }
  }

  /**
   * The line that leaves the feed of this path out, with {@code deploy.state: absent}.
   *
   * @hidden
   */
  public Optional<Location> absence(List<String> path) {
    return Optional.ofNullable(feeds.absent().get(path));
  }

  /** Why entries of the list are not among the feeds, each with its file and line. */
  public List<Problem> problems() {
    return feeds.problems();
  }

  /** How many feeds were left out since they are for another template than the one flow. */
  public int passedOver() {
    return feeds.passedOver();
  }

  /**
   * Whether it holds all that its project lists, so that whatever else the project once deployed is
   * an orphan. It does not for one flow, once narrowed, or if the list cannot be read in full.
   */
  public boolean isComplete() {
    return complete;
  }

  /**
   * Whether its feeds come from a list. If not, the deployed feeds of one of its templates are no
   * orphans: their list has gone astray.
   */
  public boolean hasFeedList() {
    return feeds.listed();
  }

  /**
   * The one feed or shared flow that a name picks, such as {@code sales/orders} or {@code orders}.
   *
   * @throws FlowstampException if it picks none, or several
   */
  public Member feed(String name) {
    List<Member> picked = pickedBy(name);
    List<Member> exact = picked.stream().filter(member -> member.name().equals(name)).toList();
    if (exact.isEmpty() && picked.size() > 1) {
      throw new FlowstampException(
          Kind.AMBIGUOUS_MATCH,
          name,
          "this picks %d feeds, such as %s and %s; name one"
              .formatted(picked.size(), picked.get(0), picked.get(1)));
    }
    return (exact.isEmpty() ? picked : exact).get(0);
  }

  /**
   * The feeds and shared flows that one of the patterns picks, with the services and the shared
   * flows that they lead to. A pattern is a name as for {@link #feed}, in which {@code *} is any
   * text and {@code ?} one character. Without patterns it is this inventory.
   *
   * @throws FlowstampException if a pattern picks nothing
   */
  public Inventory only(List<String> patterns) {
    if (patterns.isEmpty()) {
      return this;
    }
    Set<Member> picked = new HashSet<>();
    patterns.forEach(pattern -> picked.addAll(pickedBy(pattern)));
    List<Member> kept = feeds().stream().filter(picked::contains).toList();
    Set<SharedLink> used = new HashSet<>();
    kept.forEach(feed -> used.addAll(feed.links()));
    return new Inventory(
        owner,
        templates,
        services,
        shared.stream().filter(it -> picked.contains(it) || it.isReachedBy(used)).toList(),
        new ListedFeeds(kept, feeds.absent(), feeds.problems(), feeds.passedOver(), feeds.listed()),
        false);
  }

  private List<Member> pickedBy(String text) {
    NamePattern pattern = NamePattern.of(text);
    List<Member> all = members();
    List<Member> picked =
        all.stream()
            .filter(it -> pattern.picks(it.path().isEmpty() ? List.of(it.name()) : it.path()))
            .toList();
    if (picked.isEmpty()) {
      // The feed that was meant may be among those that could not be read.
      List<Problem> problems = new ArrayList<>(problems());
      problems.add(pattern.picksNothing(all.stream().map(Member::name).toList()));
      throw new FlowstampException(problems);
    }
    return picked;
  }

  @Override
  public String toString() {
    return members().toString();
  }
}
