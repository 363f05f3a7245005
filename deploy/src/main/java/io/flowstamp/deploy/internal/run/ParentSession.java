package io.flowstamp.deploy.internal.run;

import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.apply.Executor;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.request.Mandate;
import io.flowstamp.deploy.internal.request.Owner;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.ParentLock;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A session with a server, about one parent.
 *
 * @param where the parent's id, or its path from the top of the canvas
 * @param project the environment that deploys there; only then is a parent made that the server
 *     lacks
 */
public record ParentSession(
    NifiApi api, ServerReader reader, String where, Optional<Environment> project) {
  private static final String TOP = "root";

  /** What git wants, and what the server holds. */
  public record Survey(WantedState request, ServerState state) {}

  /** A reading of the server that is under way. */
  public interface Surveyor {
    /** Resolves the flows, and waits for the server's answers. */
    Survey of(Inventory inventory, boolean confidential, Mandate mandate);
  }

  /** One about this parent, or else the top of the canvas. It asks for the server's types. */
  public static ParentSession to(Rest rest, Optional<String> parent) {
    return to(rest, parent.orElse(TOP), Optional.empty());
  }

  /** One about this parent, or else the environment's. */
  public static ParentSession to(Rest rest, Optional<String> parent, Environment environment) {
    return to(rest, parent.or(environment::parent).orElse(TOP), Optional.of(environment));
  }

  private static ParentSession to(Rest rest, String where, Optional<Environment> project) {
    NifiApi api = new NifiApi(rest);
    return new ParentSession(api, new ServerReader(api, Catalog.ask(rest)), where, project);
  }

  /** The server's types. */
  public Descriptors descriptors() {
    return reader.catalog().target().descriptors();
  }

  /** Whose run this is. */
  public Mandate mandate() {
    String release = descriptors().release();
    return project
        .map(it -> Mandate.of(it, where, release))
        .orElseGet(() -> Mandate.of(where, release));
  }

  /**
   * The parent, also if people have renamed or moved it; or else the way to where it is to be made.
   */
  public Parent parent() {
    Parent named = Parent.find(api, where, project.isPresent());
    if (named.exists()) {
      return named;
    }
    List<String> renamed =
        reader.records().stream()
            .filter(it -> it.entries().stream().anyMatch(this::wasDeployedHere))
            .map(ParentRecord::parent)
            .toList();
    return renamed.size() == 1 ? Parent.find(api, renamed.get(0), false) : named;
  }

  private boolean wasDeployedHere(Entry entry) {

    return entry.provenance().parent().equals(where)
        && Owner.of(project.orElseThrow()).deployed(entry);
  }

  /** All below the parent. */
  public ServerState read() {
    return reader.read(parent());
  }

  /** Sets about reading that, so that the flows can be compiled and resolved meanwhile. */
  public Surveyor survey() {
    Supplier<ServerState> state = Meanwhile.start(this::read);
    return (inventory, confidential, mandate) ->
        new Survey(WantedState.of(inventory, descriptors(), confidential, mandate), state.get());
  }

  /**
   * The parent, made if need be. The group above it is held meanwhile, or two runs would make two.
   */
  public Parent made(Parent parent, String owner, Consumer<String> waiting) {
    if (parent.exists()) {
      return parent;
    }
    try (ParentLock lock = ParentLock.acquire(api.rest(), parent.id(), owner, waiting)) {
      Executor.make(new NifiApi(lock.rest()), Parent.find(api, where, true));
    }
    return Parent.find(api, where, false);
  }
}
