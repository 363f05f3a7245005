package io.flowstamp.flowtest.internal.run;

import com.google.common.util.concurrent.Uninterruptibles;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.rest.ParentLock;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.flowtest.internal.harness.Harness;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The temporary group of one run. The run holds it as a deployment holds a parent, so a line in its
 * comments keeps changing while the run lives. That is how the next run tells one that was killed.
 */
public final class Workspace implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile(LiveGroup.TEST + "\\p{XDigit}{32}");
  private static final Map<String, Integer> ASIDE = Map.of("x", -1000, "y", -1000);

  /**
   * A line is dead after a lease. Looks count and time does not, as a server may stall for both.
   */
  private static final Duration BETWEEN_LOOKS =
      ParentLock.LEASE.dividedBy(ParentLock.LOOKS_IN_A_LEASE);

  private final TestApi server;
  private final Entity group;
  private final Thread onExit = new Thread(this::remove, "flowstamp-test-exit");
  private final Supplier<List<Entity>> abandoned;
  private @Nullable ParentLock hold;
  private boolean hasContexts;
  private volatile boolean removed;

  private Workspace(TestApi server, Entity group, String note) {
    this.server = server;
    this.group = group;
    this.abandoned = Meanwhile.start(() -> standingStill(others(note)));
  }

  /**
   * Makes one in a group, and begins to look for those that killed runs have left.
   *
   * @param owner the name of the project
   */
  public static Workspace open(NifiApi api, String parentId, String owner) {
    String name = LiveGroup.TEST + UUID.randomUUID().toString().replace("-", "");
    String note = "Runs the tests of the project " + owner + ", and is then removed.";
    Tree empty =
        Tree.of(
            Map.of(
                "flowContents",
                Map.of("identifier", "run", "comments", note, "variables", Map.of())));
    Entity group = api.upload(parentId, name, empty, ASIDE);
    Workspace workspace = new Workspace(new TestApi(api), group, note);
    Runtime.getRuntime().addShutdownHook(workspace.onExit);
    try {
      workspace.hold = ParentLock.acquire(api.rest(), group.id(), owner, line -> {});
      return workspace;
    } catch (FlowstampException e) {
      workspace.close();
      throw e;
    }
  }

  /** How the names of this run's parameter contexts begin. */
  String contextPrefix() {
    return contextPrefix(group);
  }

  private static String contextPrefix(Entity run) {
    return run.name() + " ";
  }

  TestApi server() {
    return server;
  }

  /** Fails if the program was told to end, which removes the group under a run's hands. */
  void requireOpen() {
    if (removed) {
      throw new FlowstampException(Kind.SERVER_FAILURE, group.name(), "the run was interrupted");
    }
  }

  /** Uploads harnesses, and gives the id of the group that holds them. */
  synchronized String upload(List<Harness> harnesses) {
    requireOpen();
    hasContexts |= harnesses.stream().anyMatch(it -> !it.contexts().isEmpty());
    String name = "from " + harnesses.get(0).name();
    return server.api().upload(group.id(), name, Harness.together(harnesses), ASIDE).id();
  }

  /** The runs beside this one, and those of its project anywhere: the parent may be new. */
  private List<Entity> others(String note) {
    return server.api().search(Sort.GROUP, LiveGroup.TEST.strip()).stream()
        .filter(hit -> !hit.ref().equals(group.ref()) && NAME.matcher(hit.text()).find())
        .flatMap(hit -> server.api().find(hit.ref()).stream())
        .filter(it -> NAME.matcher(it.name()).matches())
        .filter(it -> it.groupId().equals(group.groupId()) || it.text("comments").contains(note))
        .toList();
  }

  private List<Entity> standingStill(List<Entity> others) {
    List<Entity> still = others;
    for (int look = 0; look < ParentLock.LOOKS_IN_A_LEASE && !still.isEmpty(); look++) {
      Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
      still = still.stream().filter(this::isUnchanged).toList();
    }
    return still;
  }

  private boolean isUnchanged(Entity other) {
    return server
        .api()
        .find(other.ref())
        .filter(now -> now.text("comments").equals(other.text("comments")))
        .isPresent();
  }

  /** The group goes last, so that whatever a kill leaves is found by it. */
  private void removeRun(Entity run, boolean withContexts) {
    NifiApi api = server.api();
    try {
      api.list(run.id(), Sort.GROUP).forEach(batch -> new Teardown(server).remove(batch.id()));
      if (withContexts) {
        api.contexts().stream()
            .filter(context -> context.name().startsWith(contextPrefix(run)))
            .forEach(context -> api.delete(context.ref()));
      }
      if (run.id().equals(group.id()) && hold != null) {
        hold.close();
      }
      api.delete(run.ref());
    } catch (ServerException e) {
      if (api.find(run.ref()).isPresent()) {
        throw e;
      }
    }
  }

  private synchronized void remove() {
    if (!removed) {
      removed = true;
      try {
        removeRun(group, hasContexts);
      } finally {
        Optional.ofNullable(hold).ifPresent(ParentLock::close);
      }
    }
  }

  /** Removes the group and its parameter contexts, and then what killed runs have left. */
  @Override
  public void close() {
    try {
      remove();
      abandoned.get().stream().filter(this::isUnchanged).forEach(it -> removeRun(it, true));
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(onExit);
      } catch (IllegalStateException ignored) {
        // The program is ending, and the hook has done the work.
      }
    }
  }
}
