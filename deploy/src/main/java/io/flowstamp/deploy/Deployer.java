package io.flowstamp.deploy;

import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Deploys the feeds of a template to {@code <parent>/<category>/<feed>}, and shared flows to {@code
 * <parent>/shared/<name>}. Immutable.
 *
 * <pre>{@code
 * Deployer.to(NifiServer.at("http://127.0.0.1:8080"))
 *     .start(true)
 *     .onEach(System.out::println)
 *     .deploy(Path.of("ingest.json"), FeedTemplate.builder(config), feeds);
 * }</pre>
 */
public final class Deployer {
  private final NifiServer server;
  private final String parent;
  private final Run.Options options;
  private final Consumer<Outcome> listener;

  private Deployer(
      NifiServer server, String parent, Run.Options options, Consumer<Outcome> listener) {
    this.server = server;
    this.parent = parent;
    this.options = options;
    this.listener = listener;
  }

  /** Deploys to the top of this server's canvas, and starts nothing new. */
  public static Deployer to(NifiServer server) {
    return new Deployer(server, "root", new Run.Options(false, false, false), outcome -> {});
  }

  /** Deploys below an existing group, given by its id or by a path such as {@code team/ingest}. */
  public Deployer parent(String group) {
    return new Deployer(server, group, options, listener);
  }

  /** Whether to change nothing, and only tell what would happen. */
  public Deployer dryRun(boolean dryRun) {
    return with(new Run.Options(dryRun, options.start(), options.overwrite()));
  }

  /** Whether to enable the services and start the processors and ports of each flow. */
  public Deployer start(boolean start) {
    return with(new Run.Options(options.dryRun(), start, options.overwrite()));
  }

  /** Whether to replace groups and parameter values that people have made or edited. */
  public Deployer overwrite(boolean overwrite) {
    return with(new Run.Options(options.dryRun(), options.start(), overwrite));
  }

  /** Hands over each outcome as soon as it is known. */
  public Deployer onEach(Consumer<Outcome> listener) {
    return new Deployer(server, parent, options, listener);
  }

  /**
   * Deploys these feeds, after any shared flows that the file holds. One that fails does not stop
   * the rest. An empty stream deploys nothing.
   *
   * @param flow the template
   * @param builder how to compile it; the server's descriptors and the secrets are added here
   * @throws FlowstampException if the template, the parent or the server cannot be used at all
   */
  public List<Outcome> deploy(Path flow, FeedTemplate.Builder builder, Stream<FeedEntry> feeds) {
    return run(flow, builder).deploy(feeds.toList());
  }

  /**
   * Deploys a shared flow, a flow that needs no feed, or an archive with the feed that it holds.
   *
   * @see #deploy(Path, FeedTemplate.Builder, Stream)
   */
  public List<Outcome> deploy(Path flow, FeedTemplate.Builder builder) {
    return run(flow, builder).deployAlone();
  }

  private Run run(Path flow, FeedTemplate.Builder builder) {
    Site site = new Site(server, parent);
    FeedTemplate template =
        builder
            .descriptors(site.catalog.descriptors())
            .withSecrets(true)
            .toJson(true)
            .compile(flow);
    return new Run(site, template, options, listener);
  }

  private Deployer with(Run.Options changed) {
    return new Deployer(server, parent, changed, listener);
  }
}
