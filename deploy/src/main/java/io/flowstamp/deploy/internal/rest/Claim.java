package io.flowstamp.deploy.internal.rest;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line with which a run holds a group.
 *
 * @param run tells this run from all others
 * @param renewals rises for as long as the run lives
 * @param holder who runs, for people to read; nothing depends on the time in it
 */
record Claim(String run, long renewals, String holder) {
  private static final Pattern WRITTEN =
      Pattern.compile("\\n?\\[flowstamp-run (\\p{XDigit}+)/(\\d{1,18}) ([^\\]\\n]*)]");

  static Claim ofThisRun(String owner) {
    // Asking the system for the host's name may wait for DNS.
    String host =
        System.getenv().getOrDefault("HOSTNAME", System.getenv().getOrDefault("COMPUTERNAME", ""));
    String holder =
        "%suser %s%s, process %d, since %s"
            .formatted(
                owner.isEmpty() ? "" : "project " + owner + ", ",
                System.getProperty("user.name"),
                host.isEmpty() ? "" : " on " + host,
                ProcessHandle.current().pid(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS));
    String run = UUID.randomUUID().toString().replace("-", "");
    return new Claim(run, 0, holder.replaceAll("[\\[\\]\\p{Cntrl}]", " "));
  }

  static Optional<Claim> in(String comments) {
    Matcher found = WRITTEN.matcher(comments);
    return found.find()
        ? Optional.of(new Claim(found.group(1), Long.parseLong(found.group(2)), found.group(3)))
        : Optional.empty();
  }

  static String without(String comments) {
    return WRITTEN.matcher(comments).replaceAll("");
  }

  boolean isOfSameRunAs(Claim other) {
    return run.equals(other.run);
  }

  Claim renewed() {
    return new Claim(run, renewals + 1, holder);
  }

  /** The comments with this claim in place of any other. */
  String onto(String comments) {
    String own = without(comments);
    return own
        + (own.isEmpty() ? "" : "\n")
        + "[flowstamp-run "
        + run
        + "/"
        + renewals
        + " "
        + holder
        + "]";
  }
}
