package io.flowstamp.deploy.internal.rest;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;

/** A request that failed for good: whatever could pass has been tried again. */
public final class ServerException extends FlowstampException {
  /** Why a request failed. */
  public enum Reason {
    /** The component was changed after its revision was read. */
    STALE,
    /** NiFi's present state does not allow the request. */
    CONFLICT,
    /** The user lacks a right. */
    FORBIDDEN,
    /** There is no such component. */
    MISSING,
    /** NiFi finds fault with the request, or could not carry it out. */
    REJECTED,
    /** No usable answer came in time. A write may have happened, or not. */
    UNAVAILABLE,
    /** The login is missing or was refused. */
    LOGIN,
    /** Another run holds the parent. */
    LOST_HOLD
  }

  private final Reason reason;
  private final String said;

  ServerException(Reason reason, Object place, String message) {
    this(reason, place, message, "");
  }

  ServerException(Reason reason, Object place, String message, String said) {
    super(
        reason == Reason.LOST_HOLD ? Kind.DEPLOY_REFUSED : Kind.SERVER_FAILURE,
        place.toString(),
        message);
    this.reason = reason;
    this.said = said;
  }

  static ServerException interrupted(Object place) {
    Thread.currentThread().interrupt();
    return new ServerException(
        Reason.UNAVAILABLE, place, "interrupted; the next run completes what was begun");
  }

  /** Why the request failed. */
  public Reason reason() {
    return reason;
  }

  /** NiFi's own words; empty if it gave none. */
  public String said() {
    return said;
  }

  /** Whether every further change would fail in the same way. */
  public boolean endsRun() {
    return reason == Reason.LOGIN || reason == Reason.LOST_HOLD;
  }
}
