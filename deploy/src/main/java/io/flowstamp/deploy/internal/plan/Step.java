package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that a run does for a flow. Components are named by their REST paths. */
public sealed interface Step {
  /** What it does, in the user's words; nothing for the keeping of books. */
  default List<String> lines() {
    return List.of();
  }

  /** A step after which the flow is no longer what it was. */
  sealed interface Change extends Step {}

  /** Stores the key of the seals, before anything that is sealed with it. */
  record SaveKey() implements Step {}

  /**
   * Marks the group as being changed, with what runs, and then stops what is in the way.
   *
   * @param pause what must not run meanwhile; a service stands for all that uses it too
   * @param watch what NiFi may stop by itself
   */
  record Prepare(Mark mark, Set<String> pause, Set<String> watch) implements Step {}

  /**
   * Creates the group from a flow definition, whose top group has its name and its mark.
   *
   * @param contexts the names of the parameter contexts that this creates
   */
  record Upload(List<String> path, Tree snapshot, Mark mark, Set<String> contexts)
      implements Change {}

  /** Creates a shared service with these fields. */
  record AddService(Edit fields) implements Change {}

  /** Moves the group to this path, and gives it the last name. */
  record Move(List<String> path, List<String> lines) implements Change {}

  /** Lets a connection between flows drain, and removes it with the ports that only it needed. */
  record Disconnect(LiveGroup.Wire wire, List<String> lines) implements Change {}

  /** Makes the connections of a way to a shared flow that are missing, with their ports. */
  record Connect(List<Wiring.Hop> hops, List<String> lines) implements Change {}

  /** Creates or changes a parameter context, unless another flow of the run has seen to it. */
  record SetParameters(ContextChange change, List<String> lines) implements Change {}

  /** Deletes the parameters that no flow has any more. */
  record DropParameters(ContextChange change) implements Change {}

  /**
   * Gives parameters the ids of the services that they stand for, which an import cannot.
   *
   * @param outside the ids of the services above the flow, by name
   */
  record PointParameters(String context, List<Parameter> parameters, Map<String, String> outside)
      implements Step {}

  /**
   * Sets the variables of groups that were just imported. NiFi 1 leaves out each that a group
   * further up has too.
   *
   * @param variables by the identifier of their group, which is empty for the top one
   */
  record SetVariables(Map<String, Map<String, String>> variables) implements Step {}

  /** Adds and removes components, by NiFi's replace request. All else is as the server has it. */
  record Replace(Tree snapshot, List<String> lines) implements Change {}

  /**
   * Changes some values of one component.
   *
   * @param settings by their names in a flow definition
   * @param properties the properties, or a group's variables; null unsets one
   * @param services the properties whose value is the identifier of a service in the flow
   * @param hidden all of the component's dynamic properties that are sensitive
   */
  record Edit(
      Sort sort,
      String id,
      Map<String, Tree> settings,
      Map<String, @Nullable String> properties,
      Set<String> services,
      Set<String> hidden,
      List<String> lines)
      implements Change {
    /** The component's REST path. */
    public String path() {
      return Resource.of(sort, id);
    }

    /** Never the values, which may be secrets. */
    @Override
    public String toString() {
      return "Edit" + lines;
    }
  }

  /** Gives components the template's layout, which needs none of them stopped. */
  record Arrange(Map<String, Map<String, Tree>> layouts, List<String> lines) implements Change {}

  /** Compares the server with what was meant, and so settles the mark. */
  record Verify(ReadBack readBack) implements Step {}

  /**
   * Starts what this run has stopped.
   *
   * @param owed what earlier runs had to leave stopped
   * @param all whether to start the whole flow too
   * @param ways the connections to shared flows whose ports are to run
   * @param shared the shared services that may be enabled for it
   */
  record Start(
      Set<String> owed, boolean all, List<Wiring.Hop> ways, Set<String> shared, List<String> lines)
      implements Step {}

  /** Stops these processors and ports, to stay so. */
  record Stop(Set<String> paths) implements Step {
    @Override
    public List<String> lines() {
      return paths.isEmpty() ? List.of() : List.of("stop");
    }
  }

  /** Leaves this mark, or the one that {@link Verify} settled, if the group has another. */
  record Finish(Mark mark) implements Step {}

  /** Reports the components that are invalid although the flow is to run. It only reads. */
  record Check() implements Step {}

  /**
   * Waits until nothing is left in a retired flow, whose inputs are stopped, and stops the rest.
   */
  record Drain(List<String> lines) implements Change {}

  /** Deletes a retired group or shared service, and then these parameter contexts. */
  record Remove(String path, Mark mark, List<String> contexts, List<String> lines)
      implements Change {}
}
