package io.flowstamp.deploy.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets one run at a time change a parent group.
 *
 * <p>The holder keeps a {@link Claim} in the parent's comments, and NiFi's revisions make each
 * change of them a compare-and-set. No two machines' clocks are compared: the holder renews its
 * claim four times in a lease, and a rival takes over one that it has itself watched stand still
 * for a whole lease. So the holder may write for half a lease after it began a renewal that took.
 */
public final class ParentLock implements AutoCloseable {
  /** How long a claim has to stand still before it counts as that of a dead run. */
  public static final Duration LEASE = Duration.ofSeconds(12);

  /** How often a rival looks in that time. */
  public static final int LOOKS_IN_A_LEASE = 24;

  /** The parent as it was read. */
  private record Parent(String id, long version, String name, String comments) {
    Optional<Claim> claim() {
      return Claim.in(comments);
    }

    String place() {
      return "group \"" + name + "\"";
    }
  }

  /**
   * By both of this machine's clocks: one can be set back, and the other stands while it sleeps.
   */
  private record Moment(Clock clock, long ticks, Instant time) {
    static Moment now(Clock clock) {
      return new Moment(clock, clock.nanos(), clock.now());
    }

    boolean isWithin(Duration span) {
      return clock.nanos() - ticks < span.toNanos() && clock.now().isBefore(time.plus(span));
    }
  }

  private final Rest rest;
  private final String path;
  private final Duration lease;
  private final Clock clock;
  private Runnable endHeartbeat = () -> {};
  private Claim claim;
  private volatile Moment renewed;
  private volatile @Nullable ServerException ended;

  private ParentLock(Rest rest, String parentId, Claim claim, Duration lease) {
    this.rest = rest;
    this.path = "process-groups/" + parentId;
    this.claim = claim;
    this.lease = lease;
    this.clock = rest.retries().clock();
    this.renewed = Moment.now(clock);
  }

  /**
   * Waits until no other run holds the parent, and holds it.
   *
   * @param owner the project that deploys, or nothing; it is shown to the runs that wait
   * @param onWait is told, in a sentence, of each run that this one waits for
   * @throws FlowstampException if another run is still at work after the time-out
   */
  public static ParentLock acquire(
      Rest rest, String parentId, String owner, Consumer<String> onWait) {
    return acquire(rest, parentId, owner, onWait, LEASE);
  }

  static ParentLock acquire(
      Rest rest, String parentId, String owner, Consumer<String> onWait, Duration lease) {
    ParentLock lock = new ParentLock(rest, parentId, Claim.ofThisRun(owner), lease);
    lock.awaitTurn(onWait);
    // Should the heartbeat die, each write renews.
    lock.endHeartbeat = lock.clock.every(lease.dividedBy(4), lock::beat);
    return lock;
  }

  /** The comments of a group as people wrote them, without the line of a run that holds it. */
  public static String withoutClaim(String comments) {
    return Claim.without(comments);
  }

  /** The session, in which a write fails with {@link Reason#LOST_HOLD} once the hold is lost. */
  public Rest rest() {
    return rest.guarded(this::requireHeld);
  }

  /** Lets the next run in. If the server cannot be told, the claim runs out by itself. */
  @Override
  public void close() {
    // A renewal may be waiting out a failing server.
    endHeartbeat.run();
    release();
  }

  private synchronized void release() {
    if (ended != null) {
      return;
    }
    ended = new ServerException(Reason.LOST_HOLD, path, "this run has let go of its parent");
    Rest briefly = rest.within(lease.dividedBy(2));
    try {
      Parent parent;
      do {
        parent = read(briefly);
      } while (isMine(parent) && !swap(briefly, parent, Claim.without(parent.comments())));
    } catch (FlowstampException ignored) {
      // What the run did stands, and its own failure is the one to report.
    }
  }

  private void awaitTurn(Consumer<String> onWait) {
    Moment start = Moment.now(clock);
    Claim watched = null;
    // Looks are counted, not seconds: while the server is silent, the holder cannot renew either.
    int stillFor = 0;
    while (true) {
      Moment began = Moment.now(clock);
      Parent parent = read(rest);
      Claim rival = isMine(parent) ? null : parent.claim().orElse(null);
      if (rival == null || (rival.equals(watched) && ++stillFor >= LOOKS_IN_A_LEASE)) {
        if (stake(parent, began)) {
          return;
        }
        continue;
      }
      if (!rival.equals(watched)) {
        if (watched != null && !start.isWithin(rest.retries().timeout())) {
          throw new FlowstampException(
              Kind.DEPLOY_REFUSED,
              parent.place(),
              "another run is deploying here (%s); run again when it has ended, or allow more time"
                  .formatted(rival.holder()));
        }
        if (watched == null || !rival.isOfSameRunAs(watched)) {
          onWait.accept(
              "Waiting for another run on %s (%s)".formatted(parent.place(), rival.holder()));
        }
        watched = rival;
        stillFor = 0;
      }
      rest.retries().pause(lease.dividedBy(LOOKS_IN_A_LEASE));
    }
  }

  private void beat() {
    try {
      renew();
    } catch (FlowstampException ignored) {
      // The next write renews for itself, and meets the failure if it has stayed.
    }
  }

  private void requireHeld() {
    if (!isTrusted()) {
      synchronized (this) {
        // The heartbeat, or another writer, may have renewed meanwhile.
        if (!isTrusted()) {
          renew();
        }
      }
    }
  }

  private boolean isTrusted() {
    return ended == null && renewed.isWithin(lease.dividedBy(2));
  }

  private synchronized void renew() {
    while (ended == null) {
      Moment began = Moment.now(clock);
      Parent parent = read(rest);
      if (!isMine(parent)) {
        String cause =
            parent
                .claim()
                .map(rival -> "another run has taken it over (" + rival.holder() + ")")
                .orElse("its line in the group's comments is gone");
        ended =
            new ServerException(
                Reason.LOST_HOLD,
                parent.place(),
                "this run lost its hold and stopped, since %s; run again".formatted(cause));
      } else if (stake(parent, began)) {
        return;
      }
    }
    throw ended;
  }

  private boolean stake(Parent parent, Moment began) {
    claim = claim.renewed();
    boolean took = swap(rest, parent, claim.onto(parent.comments()));
    if (took) {
      renewed = began;
    }
    return took;
  }

  private boolean isMine(Parent parent) {
    return parent.claim().filter(claim::isOfSameRunAs).isPresent();
  }

  private Parent read(Rest from) {
    JsonNode entity = from.get(path);
    JsonNode group = Entities.component(entity, "the parent group");
    return new Parent(
        RestJson.text(entity, "id"),
        Entities.version(entity),
        RestJson.text(group, "name"),
        RestJson.text(group, "comments"));
  }

  /** Sets the comments, unless the parent has changed since it was read. */
  private boolean swap(Rest to, Parent parent, String comments) {
    try {
      to.update(
          path,
          parent.version(),
          RestJson.object().put("id", parent.id()).put("comments", comments));
      return true;
    } catch (ServerException e) {
      if (e.reason() == Reason.STALE) {
        return false;
      }
      throw e;
    }
  }
}
