package io.flowstamp.deploy.internal.parameters;

import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Masks;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState.Held;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What makes one parameter context on the server as the flows of a run want it.
 *
 * @param held the context as the server has it, perhaps under a former name; null if it is new
 * @param wanted under its name on the server, with the marks of its parameters
 * @param set the parameters to send
 * @param stale those that Flowstamp once set and no flow has any more
 * @param users the flows of the run that use it
 * @param masks those of its users
 */
public record ContextChange(
    @Nullable Held held,
    Context wanted,
    List<Parameter> set,
    List<Parameter> stale,
    List<FlowId> users,
    Supplier<Masks> masks) {

  /** Compares a context of the run, whose parameters are not marked yet, with the server's. */
  static ContextChange of(
      @Nullable Held held,
      Context wanted,
      List<FlowId> users,
      Supplier<Masks> masks,
      String parent,
      Seal seal,
      boolean withSecrets) {
    Map<String, Parameter> marked = new HashMap<>();
    List<Parameter> set = new ArrayList<>();
    for (Parameter given : wanted.parameters().values()) {
      Parameter it = given.marked(parent, wanted.name(), seal);
      if (held == null || differs(held.context(), it, seal, withSecrets)) {
        it = !it.sensitive() && masks.get().hidden().contains(it.value()) ? it.hidden() : it;
        set.add(it);
      }
      marked.put(it.name(), it);
    }
    Context context = new Context(wanted.name(), wanted.description(), wanted.inherits(), marked);
    if (held == null) {
      return new ContextChange(null, context, List.copyOf(set), List.of(), users, masks);
    }
    Context live = held.context();
    if (wanted.isOnlyNamed()) {
      Context kept = new Context(wanted.name(), live.description(), live.inherits(), Map.of());
      return new ContextChange(held, kept, List.of(), List.of(), users, masks);
    }
    return new ContextChange(
        held,
        context,
        List.copyOf(set),
        live.parameters().values().stream()
            .filter(it -> it.isAsDeployed() && !wanted.parameters().containsKey(it.name()))
            .toList(),
        users,
        masks);
  }

  private static boolean differs(Context live, Parameter now, Seal seal, boolean withSecrets) {
    Parameter old = live.parameters().get(now.name());
    String value = now.value();
    if (old == null || old.sensitive() != now.sensitive()) {
      return true;
    }
    // One that a flow leaves without a value is for people to fill in.
    if (value == null) {
      return !now.sensitive() && old.isAsDeployed();
    }
    return now.sensitive()
        ? withSecrets && !old.wasGiven(value, live.name(), seal)
        : !Objects.equals(old.meaning(), now.meaning());
  }

  /** Its name on the server once it is done. */
  public String name() {
    return wanted.name();
  }

  /** The context before the change; an empty one if it is new. */
  Context before() {
    return held == null ? new Context(name(), "", List.of(), Map.of()) : held.context();
  }

  /** The context once the change is made. */
  public Context after() {
    Map<String, Parameter> parameters = new HashMap<>(before().parameters());
    stale.forEach(it -> parameters.remove(it.name()));
    set.forEach(it -> parameters.put(it.name(), it));
    String description = held == null ? wanted.description() : before().description();
    return new Context(name(), description, wanted.inherits(), parameters);
  }

  /** Whether there is anything to send before the flows change. */
  public boolean sets() {
    return held == null || !set.isEmpty() || inheritsOthers() || isRenamed();
  }

  boolean inheritsOthers() {
    return !before().inherits().equals(wanted.inherits());
  }

  boolean isRenamed() {
    return !before().name().equals(name());
  }

  /** Whether it changes no value that a group can read today. */
  boolean onlyAdds(Map<String, Context> contexts) {
    Set<String> readable = Context.effective(before().name(), contexts).keySet();
    return !inheritsOthers() && set.stream().map(Parameter::name).noneMatch(readable::contains);
  }

  ContextChange keepingStale() {
    return new ContextChange(held, wanted, set, List.of(), users, masks);
  }

  /** What it does, a line each. */
  List<String> lines() {
    if (held == null) {
      return List.of("create it");
    }
    List<String> lines = new ArrayList<>();
    if (isRenamed()) {
      lines.add("rename it from \"" + before().name() + "\"");
    }
    set.forEach(it -> lines.add(line(it)));
    stale.forEach(it -> lines.add(removal(it)));
    if (inheritsOthers()) {
      lines.add(inheritance());
    }
    return lines;
  }

  private String removal(Parameter old) {
    boolean shown =
        !old.sensitive()
            && Objects.equals(old.meaning(), DriftText.onServer(masks.get(), old, null));
    return shown ? "remove " + old.name() : old.name() + DriftText.SECRET_REMOVED;
  }

  String inheritance() {
    return "inherits: " + before().inherits() + " -> " + wanted.inherits();
  }

  String line(Parameter now) {
    Parameter old = before().parameters().get(now.name());
    if (old == null) {
      return "add " + now.name();
    }
    return now.sensitive() || old.sensitive()
        ? now.name() + DriftText.NEW_SECRET
        : DriftText.change(masks.get(), old, now);
  }
}
