package io.flowstamp.project;

import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.inspect.DeployEntry;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One flow that belongs on a server: a feed, a shared flow or the shared services. Immutable. */
public final class Member {
  /** The name of the group that holds the shared flows, and of their folder. */
  public static final String SHARED = "shared";

  /**
   * The {@link #name} of the shared services.
   *
   * @hidden
   */
  public static final String SERVICES = "services";

  /** What a feed may ask of every deployment. */
  public enum State {
    /** Its components run. */
    RUNNING,
    /** They are stopped. */
    STOPPED
  }

  private final List<String> path;
  private final Template template;
  private final @Nullable Feed feed;
  private final DeployEntry entry;
  private final Supplier<StampedFlow> stamp;

  private Member(
      List<String> path,
      Template template,
      @Nullable Feed feed,
      DeployEntry entry,
      Supplier<StampedFlow> stamp) {
    this.path = path;
    this.template = template;
    this.feed = feed;
    this.entry = entry;
    this.stamp = stamp;
  }

  static Member of(Template template, Feed feed) {
    return new Member(
        pathOf(feed), template, feed, DeployEntry.of(feed), () -> template.compiled().stamp(feed));
  }

  static Member withoutFeed(Template template, String... path) {
    return new Member(List.of(path), template, null, DeployEntry.NONE, template.compiled()::stamp);
  }

  /** A shared flow that came in the archive of a template. */
  static Member carriedBy(Template archive, StampedFlow flow) {
    return new Member(List.of(SHARED, flow.name()), archive, null, DeployEntry.NONE, () -> flow);
  }

  /**
   * The path that a feed has as a member.
   *
   * @hidden
   */
  public static List<String> pathOf(Feed feed) {
    String name = feed.systemFeedName();
    return feed.categorySystemName().map(category -> List.of(category, name)).orElse(List.of(name));
  }

  /** The names of the groups from the parent down to its own; none for the shared services. */
  public List<String> path() {
    return path;
  }

  /** Its path as people write it, such as {@code sales/orders}; or {@code services}. */
  public String name() {
    return path.isEmpty() ? SERVICES : String.join("/", path);
  }

  /** Where its feed is listed; without one, the file of its flow. */
  public Location origin() {
    return feed != null ? feed.origin() : Location.of(template.file().toString());
  }

  /** Where its environment's own list, such as {@code feeds-prod.csv}, has its feed. */
  public Optional<Location> ownOrigin() {
    return feed().flatMap(Feed::ownOrigin);
  }

  /** The flow that it is made from. */
  public Template template() {
    return template;
  }

  /** The feed that it is stamped for. */
  public Optional<Feed> feed() {
    return Optional.ofNullable(feed);
  }

  /** The feed's {@code deploy.state}. */
  public Optional<State> state() {
    return entry.state().map(it -> it == DeployEntry.State.RUNNING ? State.RUNNING : State.STOPPED);
  }

  /** The feed's {@code deploy.expect}: the longest time for which it may move no data. */
  public Optional<Duration> expect() {
    return entry.expect();
  }

  /** The feed's {@code deploy.formerly}: where its group was, as names from the parent down. */
  public Optional<List<String>> formerly() {
    return entry.formerly();
  }

  /**
   * How its output ports lead to shared flows.
   *
   * @hidden
   */
  public List<SharedLink> links() {
    return isSharedFlow() ? List.of() : template.links();
  }

  /** Whether it is a flow that all feeds share. */
  public boolean isSharedFlow() {
    return path.size() > 1 && path.get(0).equals(SHARED);
  }

  /**
   * The name by which links know a shared flow.
   *
   * @hidden
   */
  public String sharedName() {
    return path.get(1);
  }

  /**
   * Whether it is a shared flow that one of these links may lead to.
   *
   * @hidden
   */
  public boolean isReachedBy(Collection<SharedLink> links) {
    return isSharedFlow() && links.stream().anyMatch(it -> it.mayLeadTo(sharedName()));
  }

  /** Resolves it. What is wrong is in the result's problems; nothing is thrown. */
  public StampedFlow stamp() {
    return stamp.get();
  }

  @Override
  public String toString() {
    return name();
  }
}
