package io.flowstamp.deploy.internal.parameters;

import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.project.internal.GivenContext;
import io.flowstamp.project.internal.GivenContext.Given;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the parameter contexts of a flow in git. */
public final class FlowContexts {
  private FlowContexts() {}

  /** Those that it holds or names, by name, each after those that it inherits from. */
  static Map<String, Context> of(Wanted wanted, Map<String, Service> services) {
    Map<String, Context> all = new HashMap<>();
    FlowDefinition flow = wanted.flow();
    flow.all(Sort.PARAMETER_CONTEXT)
        .forEach(it -> all.put(it.identifier(), read(it, wanted, services)));
    Set<String> named = new TreeSet<>(all.keySet());
    all.values().forEach(it -> named.addAll(it.inherits()));
    flow.all(Sort.GROUP).forEach(it -> named.add(it.text(Format.CONTEXT)));
    named.remove("");
    named.forEach(it -> all.putIfAbsent(it, new Context(it, "", List.of(), Map.of())));
    Map<String, Context> ordered = new LinkedHashMap<>();
    Traverser.<String>forGraph(name -> Objects.requireNonNull(all.get(name)).inherits())
        .depthFirstPostOrder(named)
        .forEach(name -> ordered.put(name, all.get(name)));
    return ordered;
  }

  /** The context that a flow holds under this name. */
  public static Optional<Element> held(FlowDefinition flow, String name) {
    return flow.all(Sort.PARAMETER_CONTEXT).stream()
        .filter(it -> it.identifier().equals(name))
        .findFirst();
  }

  /** Whether a parameter provider fills it, so that only an import can make it. */
  public static boolean isProvided(Element context) {
    return !context.text("parameterProvider").isEmpty();
  }

  private static Context read(Element context, Wanted wanted, Map<String, Service> services) {
    Map<String, Parameter> parameters = new HashMap<>();
    GivenContext given = GivenContext.of(context);
    for (Given it : given.parameters()) {
      String value = it.value();
      parameters.put(
          it.name(),
          new Parameter(
              it.name(),
              value,
              it.sensitive(),
              Marks.without(it.description()),
              value == null || it.sensitive() ? null : service(value, wanted.flow(), services)));
    }
    return new Context(
        context.identifier(), context.text("description"), given.inherits(), parameters);
  }

  private static @Nullable String service(
      String value, FlowDefinition flow, Map<String, Service> services) {
    boolean standsForService =
        flow.all(Sort.GROUP).stream()
            .flatMap(group -> Bindings.in(group).stream())
            .anyMatch(use -> use.user().descriptor(use.property()).serviceReference());
    Optional<String> live = Optional.ofNullable(services.get(value)).map(Service::name);
    return GivenContext.serviceNamed(flow, value)
        .filter(name -> standsForService)
        .or(() -> live)
        .orElse(null);
  }
}
