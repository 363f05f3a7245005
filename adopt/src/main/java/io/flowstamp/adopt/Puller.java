package io.flowstamp.adopt;

import io.flowstamp.adopt.internal.pull.FeedPulling;
import io.flowstamp.adopt.internal.pull.Pulling;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.internal.drift.Downloads;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.run.Inspection;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * Carries what people edited on the canvas in one deployed feed into its template. Placeholders and
 * all other bytes stay, and the server is only read. Immutable.
 *
 * <pre>{@code
 * Pull pull = Puller.into(project.environment("dev")).pull("sales/orders", server);
 * }</pre>
 */
public final class Puller {
  private final Environment environment;
  private final boolean dryRun;
  private final boolean feedOnly;

  private Puller(Environment environment, boolean dryRun, boolean feedOnly) {
    this.feedOnly = feedOnly;
    this.environment = environment;
    this.dryRun = dryRun;
  }

  /** Pulls from feeds that were deployed for this environment, into its project. */
  public static Puller into(Environment environment) {
    return new Puller(environment, false, false);
  }

  /** Whether it only tells what it would write. */
  public Puller dryRun(boolean only) {
    return new Puller(environment, only, feedOnly);
  }

  /** Whether the edits are kept for that feed alone, as values in its own row or file. */
  public Puller feedOnly(boolean alone) {
    return new Puller(environment, dryRun, alone);
  }

  /**
   * Pulls a feed or shared flow from the server.
   *
   * @throws FlowstampException if nothing tells the edits from changes in git, or they would break
   *     a feed; nothing is written then
   */
  public Pull pull(String feed, NifiServer server) {
    Drift drift = new Inspection(server.connect()).drift(environment, feed);
    Environment stamping = stamping(drift.comparison().live().target().descriptors());
    return pull(stamping, stamping.inventory(), feed, drift, false);
  }

  /**
   * Pulls from a download of the feed's group. Without the environment's saved descriptors, the
   * defaults that a download spells out count as edits.
   *
   * @throws FlowstampException as {@link #pull(String, NifiServer)} does, or if it is no flow
   */
  public Pull pull(String feed, Path download) {
    return pull(feed, download, environment.descriptors(), live -> Optional.empty());
  }

  /**
   * The same, but a server that answers gives the feed's record, which tells the edits from what
   * git has changed since, and any descriptors that the environment lacks.
   *
   * @throws FlowstampException as {@link #pull(String, Path)} does
   */
  public Pull pull(String feed, Path download, NifiServer server) {
    Descriptors saved = environment.descriptors();
    var rest = server.connect();
    if (!rest.answers()) {
      return pull(feed, download);
    }
    return pull(
        feed,
        download,
        saved.isEmpty() ? Catalog.ask(rest).get().target().descriptors() : saved,
        new Inspection(rest)::entryOf);
  }

  private Pull pull(
      String feed,
      Path download,
      Descriptors descriptors,
      Function<FlowDefinition, Optional<Entry>> recorded) {
    FlowDefinition live =
        FlowDefinition.parse(download.toString(), Limits.read(download), descriptors);
    Environment stamping = stamping(descriptors);
    Inventory inventory = stamping.inventory();
    return pull(
        stamping,
        inventory,
        feed,
        Downloads.drift(inventory.feed(feed), live, recorded.apply(live)),
        true);
  }

  /** As a dry run of a deployment stamps, which needs no secret. */
  private Environment stamping(Descriptors descriptors) {
    return environment.withDescriptors(descriptors).asDryRun();
  }

  private Pull pull(
      Environment stamping, Inventory inventory, String feed, Drift drift, boolean handedOver) {
    Member member = inventory.feed(feed);
    Pulling.Result result =
        feedOnly
            ? FeedPulling.of(stamping, inventory, member, drift, handedOver)
            : Pulling.of(stamping, inventory, member, drift, handedOver);
    if (!dryRun) {
      result.files().forEach((file, bytes) -> OutputFile.write(file, bytes, false));
    }
    return new Pull(
        member.name(), result.file(), result.edits(), result.feeds(), result.problems());
  }
}
