package io.flowstamp.project;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.Delivery;
import io.flowstamp.project.internal.FlowFiles;
import io.flowstamp.project.internal.Usage;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One place that a project is deployed to, such as {@code prod}. Immutable. */
public final class Environment {
  private final Project project;
  private final ProjectFile.Target target;
  private final Consumer<Config.Builder> layers;
  private final UnaryOperator<FeedTemplate.Builder> settings;
  private final @Nullable Descriptors descriptors;
  private final List<Path> otherFeeds;
  private final Delivery delivery;

  private Environment(
      Project project,
      ProjectFile.Target target,
      Consumer<Config.Builder> layers,
      UnaryOperator<FeedTemplate.Builder> settings,
      @Nullable Descriptors descriptors,
      List<Path> otherFeeds,
      Delivery delivery) {
    this.delivery = delivery;
    this.project = project;
    this.target = target;
    this.layers = layers;
    this.settings = settings;
    this.descriptors = descriptors;
    this.otherFeeds = otherFeeds;
  }

  static Environment of(Project project, ProjectFile.Target target) {
    return new Environment(
        project, target, config -> {}, UnaryOperator.identity(), null, List.of(), Delivery.NONE);
  }

  /** The project that lists it. */
  public Project project() {
    return project;
  }

  /** Its name in the project's file. */
  public String name() {
    return target.name();
  }

  /** The names that it had before, under which a server may still know it. */
  public List<String> formerly() {
    return target.formerly();
  }

  /** How a change reaches the feeds that run there; without one, it reaches all at once. */
  public Optional<Rollout> rollout() {
    return target.rollout();
  }

  /** Whether tests may run steps there that reach outside NiFi. */
  public boolean isSandbox() {
    return target.sandbox();
  }

  /** Where the project's file lists it. */
  public Location origin() {
    return target.origin();
  }

  /** The address of its server. */
  public Optional<String> url() {
    return target.url();
  }

  /** The group that it is deployed below; without one, that is the top of the canvas. */
  public Optional<String> parent() {
    return target.parent();
  }

  /** The certificate authority that its server is trusted by. */
  public Optional<Path> ca() {
    return target.ca();
  }

  /** Where the manifest of its server is kept; by default {@code nifi/<name>.json.gz}. */
  public Path descriptorsFile() {
    return target.descriptors().orElse(project.folder().resolve("nifi/" + name() + ".json.gz"));
  }

  /** Its own lists of feeds, such as {@code feeds-prod.csv}, which lie over the project's. */
  public List<Path> ownFeedLists() {
    return List.copyOf(EnvironmentFiles.feedLists(project.content()).get(name()));
  }

  /**
   * The files and folders that it is read from.
   *
   * @hidden
   */
  public List<Path> inputs() {
    ProjectFile file = project.content();
    List<Path> inputs = new ArrayList<>(List.of(file.path(), descriptorsFile()));
    Stream.of(config().files(), file.flows(), file.feeds(), ownFeedLists(), otherFeeds)
        .forEach(inputs::addAll);
    inputs.addAll(FlowFiles.among(file.flows()));
    inputs.addAll(PartFiles.list(file.parts()));
    Stream.of(file.feeds(), ownFeedLists(), otherFeeds)
        .forEach(lists -> inputs.addAll(FeedList.of(lists).files()));
    file.services().ifPresent(inputs::add);
    ca().ifPresent(inputs::add);
    return inputs;
  }

  /** This environment with more configuration, such as overrides or other variables. */
  public Environment withConfig(Consumer<Config.Builder> more) {
    return new Environment(
        project, target, layers.andThen(more), settings, descriptors, otherFeeds, delivery);
  }

  /** This environment with a further change to how its templates are compiled. */
  public Environment withSettings(UnaryOperator<FeedTemplate.Builder> more) {
    return new Environment(
        project,
        target,
        layers,
        builder -> more.apply(settings.apply(builder)),
        descriptors,
        otherFeeds,
        delivery);
  }

  /**
   * This environment with its flows as a deployment sends them: flow definitions for its server's
   * NiFi, with their secrets.
   */
  public Environment asDeployed() {
    return as(Delivery.REAL);
  }

  /** As {@link #asDeployed}, but a secret that is not at hand is left out and is no error. */
  public Environment asDryRun() {
    return as(Delivery.DRY_RUN);
  }

  /**
   * As {@link #asDryRun}, for the NiFi of its saved descriptors. Without any, nothing tells what to
   * convert for, and each flow is a flow definition for the NiFi that wrote it.
   *
   * @throws FlowstampException if the manifest that it names cannot be read
   */
  public Environment asForetold() {
    Descriptors saved = descriptors();
    return withDescriptors(saved).as(Delivery.foretold(saved));
  }

  private Environment as(Delivery how) {
    return new Environment(project, target, layers, settings, descriptors, otherFeeds, how)
        .withSettings(how);
  }

  /** This environment with a server's own descriptors, in place of those that were saved. */
  public Environment withDescriptors(Descriptors server) {
    return new Environment(project, target, layers, settings, server, otherFeeds, delivery);
  }

  /**
   * The same environment in another copy of its project, adjusted as this one is. If each copy has
   * only one, their names may differ.
   *
   * @hidden
   */
  public Optional<Environment> in(Project copy) {
    List<ProjectFile.Target> listed = copy.content().environments();
    boolean sole = listed.size() == 1 && project.content().environments().size() == 1;
    return listed.stream()
        .filter(other -> sole || other.name().equals(name()))
        .findFirst()
        .or(() -> listed.stream().filter(other -> formerly().contains(other.name())).findFirst())
        .map(
            other ->
                new Environment(copy, other, layers, settings, descriptors, otherFeeds, delivery));
  }

  /** This environment with the feeds in these files and folders, in place of the project's own. */
  public Environment withFeeds(List<Path> lists) {
    return new Environment(
        project, target, layers, settings, descriptors, List.copyOf(lists), delivery);
  }

  /**
   * Reads its configuration.
   *
   * @throws FlowstampException if a file cannot be read, or a profile that it lists has none
   */
  public Config config() {
    Config.Builder builder = Config.builder().fetchingWith(project.content().fetch());
    project.content().config().forEach(builder::fileIfPresent);
    target.profiles().forEach(builder::profile);
    if (target.hasOwnProfile()) {
      builder.profileIfPresent(name());
    }
    layers.accept(builder);
    try {
      return builder.build();
    } catch (FlowstampException e) {
      throw new FlowstampException(e.problems().stream().map(this::traced).toList());
    }
  }

  // The configuration knows that a profile was asked for, but not where.
  private Problem traced(Problem problem) {
    boolean listed =
        target.profiles().stream()
            .anyMatch(it -> Location.of("profile " + it).equals(problem.origin()));
    return listed ? problem.from(origin()) : problem;
  }

  /**
   * What is known of the component types of its server; none, if no manifest was saved.
   *
   * @throws FlowstampException if the manifest that it names cannot be read
   */
  public Descriptors descriptors() {
    if (descriptors != null) {
      return descriptors;
    }
    Path file = descriptorsFile();
    if (Files.exists(file)) {
      return Descriptors.load(List.of(file));
    }
    if (target.descriptors().isPresent()) {
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT,
          origin(),
          "there is no " + file + " yet; flowstamp descriptors saves it from the server");
    }
    return Descriptors.none();
  }

  /**
   * How its templates are compiled.
   *
   * @throws FlowstampException if its configuration or descriptors cannot be read
   */
  public FeedTemplate.Builder builder() {
    return builder(config(), descriptors());
  }

  private FeedTemplate.Builder builder(Config config, Descriptors known) {
    return settings.apply(FeedTemplate.builder(config).descriptors(known));
  }

  /**
   * Compiles the templates, and reads the feeds. A bad feed is among the inventory's problems.
   *
   * @throws FlowstampException with every fault of the configuration, the flows and the wiring
   */
  public Inventory inventory() {
    List<Problem> faults = new ArrayList<>();
    Inventory inventory = inventory(faults::add);
    if (!faults.isEmpty()) {
      faults.addAll(inventory.problems());
      throw new FlowstampException(faults);
    }
    return inventory;
  }

  /**
   * As {@link #inventory()}, but with what is left once each fault of the flows, the wiring and the
   * rules has been handed over.
   *
   * @hidden
   */
  public Inventory inventory(Consumer<Problem> faults) {
    Config config = config();
    Descriptors known = descriptors();
    FeedTemplate.Builder builder = builder(config, known);
    Templates templates = Templates.compile(project.content(), builder, delivery);
    templates.problems().forEach(faults);
    Inventory inventory = Inventory.of(project.content(), templates, ownFeedLists(), otherFeeds);
    // The component of a rule may be in a flow that could not be read.
    if (templates.problems().isEmpty() && !builder.resolver().has(Option.LENIENT)) {
      Usage usage = new Usage();
      usage.declare(config, known);
      misspeltRules(inventory, usage, builder.resolver())
          .forEach(problem -> faults.accept(problem.as(Severity.ERROR)));
    }
    return inventory;
  }

  private static List<Problem> misspeltRules(Inventory inventory, Usage usage, Resolver resolver) {
    for (Member member : inventory.members()) {
      member.feed().ifPresent(feed -> usage.declare(feed, resolver));
    }
    inventory.templates().forEach(template -> usage.offer(template.compiled().flow()));
    Stream.concat(inventory.services().stream(), inventory.sharedFlows().stream())
        .forEach(member -> usage.observe(member.stamp()));
    return usage.misspelt(() -> inventory.feeds().stream().map(Member::stamp));
  }

  @Override
  public String toString() {
    return project.name() + " in " + name();
  }
}
