package io.flowstamp.deploy;

import io.flowstamp.deploy.internal.apply.Executor;
import io.flowstamp.deploy.internal.plan.WantedState;
import io.flowstamp.deploy.internal.rest.ParentLock;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.project.Inventory;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;

/**
 * A session with a server, about one parent.
 *
 * @param where the parent's id, or its path from the top of the canvas
 * @param mayBeAbsent whether the parent is to be made if the server lacks it
 */
record ParentSession(Rest rest, ServerReader reader, String where, boolean mayBeAbsent) {
  /** What git wants, and what the server holds. */
  record Survey(WantedState request, ServerState state) {}

  static ParentSession to(NifiServer server, String where, boolean mayBeAbsent) {
    Rest rest = server.connect();
    return new ParentSession(rest, new ServerReader(rest, Catalog.read(rest)), where, mayBeAbsent);
  }

  Descriptors descriptors() {
    return reader.catalog().target().descriptors();
  }

  ServerState read() {
    return reader.read(Parent.find(rest, where, mayBeAbsent));
  }

  /** Resolves the flows while the server answers. */
  Survey survey(Inventory inventory, boolean confidential) {
    ForkJoinTask<WantedState> request =
        ForkJoinTask.adapt(() -> WantedState.of(inventory, descriptors(), confidential)).fork();
    ServerState state = read();
    return new Survey(request.join(), state);
  }

  /**
   * The parent, made if need be. The group above it is held meanwhile, or two runs would make two.
   */
  Parent made(Parent parent, String owner, Consumer<String> waiting) {
    if (parent.exists()) {
      return parent;
    }
    try (ParentLock lock = ParentLock.acquire(rest, parent.id(), owner, waiting)) {
      Executor.make(lock.rest(), Parent.find(rest, where, true));
    }
    return Parent.find(rest, where, false);
  }
}
