package io.flowstamp.deploy;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.request.Mandate;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.SavedState;
import io.flowstamp.deploy.internal.run.ParentSession;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Rollout;
import io.flowstamp.project.internal.Delivery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deploys a project, or the feeds of one template, to {@code <parent>/<category>/<feed>}, and
 * shared flows to {@code <parent>/shared/<name>}. Immutable.
 *
 * <pre>{@code
 * Deployer.to(NifiServer.at("http://127.0.0.1:8080"))
 *     .start(true)
 *     .onEach(System.out::println)
 *     .deploy(Project.load(Path.of("warehouse")).environment("dev"));
 * }</pre>
 */
public final class Deployer {
  private final NifiServer server;
  // Set only on a copy that nobody has seen yet.
  private Optional<String> parent = Optional.empty();
  private Set<RunOption> choices = Set.of();
  private List<String> patterns = List.of();
  private OptionalInt mostPruned = OptionalInt.empty();
  private Optional<Path> stateFile = Optional.empty();
  private Optional<Duration> watch = Optional.empty();
  private Listeners listeners = Listeners.NONE;

  private Deployer(NifiServer server) {
    this.server = server;
  }

  /** Deploys to this server, and starts nothing new. */
  public static Deployer to(NifiServer server) {
    return new Deployer(server);
  }

  /**
   * Deploys below a group, given by its id or by a path such as {@code team/ingest}. Without this
   * it is the environment's parent, or else the top of the canvas. Only for a project is it made if
   * the server lacks it.
   */
  public Deployer parent(String group) {
    return with(it -> it.parent = Optional.of(group));
  }

  /** Whether to change nothing, and only tell what would happen. That needs no secrets. */
  public Deployer dryRun(boolean dryRun) {
    return with(RunOption.DRY_RUN, dryRun);
  }

  /**
   * Whether to start each flow, with its services, unless its {@code deploy.state} is {@code
   * stopped}. What a person has stopped is started only if {@link #only} picks its flow.
   */
  public Deployer start(boolean start) {
    return with(RunOption.START, start);
  }

  /** Whether to replace groups, parameter values and secrets that people have made or edited. */
  public Deployer overwrite(boolean overwrite) {
    return with(RunOption.OVERWRITE, overwrite);
  }

  /** Whether to make a change by which data may be loaded again. It clears no state itself. */
  public Deployer resetState(boolean reset) {
    return with(RunOption.RESET_STATE, reset);
  }

  /**
   * Whether to drain and remove what a project no longer lists, if that is one feed or at most half
   * of them.
   */
  public Deployer prune(boolean prune) {
    return with(RunOption.PRUNE, prune).with(it -> it.mostPruned = OptionalInt.empty());
  }

  /** Drains and removes what a project no longer lists, if that is at most so many feeds. */
  public Deployer prune(int mostFeeds) {
    return prune(true).with(it -> it.mostPruned = OptionalInt.of(mostFeeds));
  }

  /** Whether to deploy a checkout that is behind the commit which was last deployed. */
  public Deployer rollback(boolean rollback) {
    return with(RunOption.ROLLBACK, rollback);
  }

  /**
   * Has new feeds go on where those stopped whose state is in this file, from {@link
   * FeedStates#save}.
   */
  public Deployer state(Path file) {
    return with(it -> it.stateFile = Optional.of(file));
  }

  /** Brings changes to the running feeds in waves, and watches each for this long. */
  public Deployer watch(Duration time) {
    Duration checked = Rollout.DEFAULT.watching(time).watch();
    return with(it -> it.watch = Optional.of(checked));
  }

  /** Whether the first failure ends the run. */
  public Deployer failFast(boolean failFast) {
    return with(RunOption.FAIL_FAST, failFast);
  }

  /**
   * Takes only the feeds that one of these picks, as {@link Inventory#only} does; none picks all.
   */
  public Deployer only(List<String> feeds) {
    return with(it -> it.patterns = List.copyOf(feeds));
  }

  /** Hands over each outcome as soon as it is known. */
  public Deployer onEach(Consumer<Outcome> listener) {
    return with(
        it ->
            it.listeners =
                new Listeners(
                    listener,
                    listeners.progress(),
                    listeners.waiting(),
                    listeners.waves(),
                    listeners.watchLeft()));
  }

  /** Tells, as the run goes on, how many flows are done and how many there are. */
  public Deployer onProgress(BiConsumer<Integer, Integer> listener) {
    return with(
        it ->
            it.listeners =
                new Listeners(
                    listeners.outcomes(),
                    listener,
                    listeners.waiting(),
                    listeners.waves(),
                    listeners.watchLeft()));
  }

  /** Tells, in a sentence, of each other run on the parent that this one waits for. */
  public Deployer onWait(Consumer<String> listener) {
    return with(
        it ->
            it.listeners =
                new Listeners(
                    listeners.outcomes(),
                    listeners.progress(),
                    listener,
                    listeners.waves(),
                    listeners.watchLeft()));
  }

  /**
   * Tells of a rollout.
   *
   * @param listener hears, in a sentence each, which waves there are and how each goes
   * @param secondsLeft hears several times a second how long the present watch has to go
   */
  public Deployer onWave(Consumer<String> listener, LongConsumer secondsLeft) {
    return with(
        it ->
            it.listeners =
                new Listeners(
                    listeners.outcomes(),
                    listeners.progress(),
                    listeners.waiting(),
                    listener,
                    secondsLeft));
  }

  /**
   * Deploys a project: its shared services, its shared flows and its feeds. One that fails holds up
   * only those that need it.
   *
   * @throws FlowstampException before any change, if the project or its list of feeds has a
   *     mistake, the parent is another environment's, or the checkout is behind; or if the server
   *     cannot be used at all
   */
  public List<Outcome> deploy(Environment environment) {
    ParentSession visit = ParentSession.to(server.connect(), parent, environment);
    return run(visit, () -> inventory(environment, visit), environment.rollout());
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
    ParentSession visit = ParentSession.to(server.connect(), parent);
    Inventory inventory = Inventory.of(compile(flow, builder, visit), feeds);
    return inventory.feeds().isEmpty() && inventory.problems().isEmpty()
        ? List.of()
        : run(visit, () -> inventory, Optional.empty());
  }

  /**
   * Deploys a shared flow, a flow that needs no feed, or an archive with the feed that it holds.
   *
   * @see #deploy(Path, FeedTemplate.Builder, Stream)
   */
  public List<Outcome> deploy(Path flow, FeedTemplate.Builder builder) {
    ParentSession visit = ParentSession.to(server.connect(), parent);
    return run(visit, () -> Inventory.of(compile(flow, builder, visit)), Optional.empty());
  }

  /**
   * How each feed, shared flow and shared service of a project stands. It only reads, and needs no
   * secrets.
   *
   * @param remarks hears of the entries of the feed list that cannot be read, and of the secrets
   *     that could not be compared
   * @throws FlowstampException if the project or the server cannot be used at all
   */
  public List<FeedStatus> status(Environment environment, Consumer<Problem> remarks) {
    ParentSession visit = ParentSession.to(server.connect(), parent, environment);
    return Statuses.of(
        visit, () -> dryRun(true).inventory(environment, visit).only(patterns), remarks);
  }

  /**
   * How each feed, shared flow and shared service of a project stands.
   *
   * @throws FlowstampException if the list of feeds cannot be read in full
   * @see #status(Environment, Consumer)
   */
  public List<FeedStatus> status(Environment environment) {
    List<Problem> remarks = new ArrayList<>();
    List<FeedStatus> statuses = status(environment, remarks::add);
    if (Problem.anyError(remarks)) {
      throw new FlowstampException(remarks);
    }
    return statuses;
  }

  /**
   * How these feeds of one template stand; without any, the flow by itself.
   *
   * @see #status(Environment, Consumer)
   */
  public List<FeedStatus> status(
      Path flow,
      FeedTemplate.Builder builder,
      Optional<Stream<FeedEntry>> feeds,
      Consumer<Problem> remarks) {
    ParentSession visit = ParentSession.to(server.connect(), parent);
    FeedTemplate template = dryRun(true).compile(flow, builder, visit);
    Inventory inventory =
        feeds.map(it -> Inventory.of(template, it)).orElseGet(() -> Inventory.of(template));
    return Statuses.of(visit, () -> inventory.only(patterns), remarks);
  }

  /** How far the deployed feeds of a project have read: those that {@link #only} picks. */
  public FeedStates states(Environment environment) {
    return new FeedStates(
        server,
        ParentSession.to(server.connect(), parent, environment),
        patterns,
        choices.contains(RunOption.DRY_RUN),
        listeners.waiting());
  }

  private List<Outcome> run(
      ParentSession visit, Supplier<Inventory> listed, Optional<Rollout> configured) {
    Optional<Rollout> rollout =
        watch.map(configured.orElse(Rollout.DEFAULT)::watching).or(() -> configured);
    Run run = new Run(visit, choices, rollout, listeners);
    Inventory whole = listed.get();
    Mandate own = visit.mandate();
    Mandate mandate =
        own.narrowed(whole, patterns)
            .with(mostPruned, stateFile.map(it -> SavedState.read(it, own.owner())));
    return run.deploy(whole.only(patterns), mandate);
  }

  private Inventory inventory(Environment environment, ParentSession visit) {
    Environment there = environment.withDescriptors(visit.descriptors());
    return (choices.contains(RunOption.DRY_RUN) ? there.asDryRun() : there.asDeployed())
        .inventory();
  }

  private FeedTemplate compile(Path flow, FeedTemplate.Builder builder, ParentSession visit) {
    Delivery delivery = choices.contains(RunOption.DRY_RUN) ? Delivery.DRY_RUN : Delivery.REAL;
    return delivery.apply(builder.descriptors(visit.descriptors())).compile(flow);
  }

  private Deployer with(RunOption choice, boolean made) {
    return with(
        it ->
            it.choices =
                Set.copyOf(
                    made
                        ? Sets.union(choices, Set.of(choice))
                        : Sets.difference(choices, Set.of(choice))));
  }

  private Deployer with(Consumer<Deployer> change) {
    Deployer copy = new Deployer(server);
    copy.parent = parent;
    copy.choices = choices;
    copy.patterns = patterns;
    copy.mostPruned = mostPruned;
    copy.stateFile = stateFile;
    copy.watch = watch;
    copy.listeners = listeners;
    change.accept(copy);
    return copy;
  }
}
