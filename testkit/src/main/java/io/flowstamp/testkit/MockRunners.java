package io.flowstamp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.testkit.Deployed.Value;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.components.ConfigurableComponent;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;

/**
 * Runs a processor of a stamped flow in NiFi's own test harness. Only this class needs {@code
 * nifi-mock}, and the classes of the processor and its services, on the class path.
 */
public final class MockRunners {
  // In an expression a parameter is a subject or an argument; within quotes it is just text.
  private static final Pattern PARAMETER = Pattern.compile("(\\$\\{|[(,])\\s*(#\\{[^}]+})");

  private final FlowUnderTest flow;
  private final Deployed deployed;
  private final TestRunner runner;
  private final Map<String, ? extends ControllerService> standIns;
  private final Set<String> added = new HashSet<>();

  private MockRunners(
      FlowUnderTest flow, Component processor, Map<String, ? extends ControllerService> standIns) {
    this.flow = flow;
    this.deployed = flow.deployed();
    this.standIns = standIns;
    this.runner = TestRunners.newTestRunner(create(processor, Processor.class));
    deployed.variables(processor).forEach(runner::setVariable);
    configure(processor, runner.getProcessor(), runner::setProperty);
    String annotation = deployed.annotation(processor);
    if (annotation != null) {
      runner.setAnnotationData(annotation);
    }
  }

  /**
   * A runner with the processor's resolved properties, secrets, parameters and variables, and with
   * the controller services that it uses configured and enabled.
   *
   * @param processor named as for {@link FlowAssert#property}
   */
  public static TestRunner of(FlowUnderTest flow, String processor) {
    return of(flow, processor, Map.of());
  }

  /**
   * Such a runner, with other services in place of some of the flow's or of those outside it.
   *
   * @param standIns by the name of the service; each is enabled, and gets no properties
   */
  public static TestRunner of(
      FlowUnderTest flow, String processor, Map<String, ? extends ControllerService> standIns) {
    // A misspelt name would let the real service run.
    standIns
        .keySet()
        .forEach(name -> ComponentChoice.one("service", name, services(flow), Component::name));
    return new MockRunners(flow, flow.deployed().component(processor), standIns).runner;
  }

  private static List<Component> services(FlowUnderTest flow) {
    return flow.deployed().components().stream()
        .filter(c -> c.role() == Role.SERVICE || c.role() == Role.OUTSIDE_SERVICE)
        .toList();
  }

  private void configure(
      Component component,
      ConfigurableComponent instance,
      BiConsumer<PropertyDescriptor, String> setter) {
    for (Value value : deployed.values(component)) {
      String key = value.before().key();
      String text = value.after();
      if (text == null
          || component.settings().keySet().stream().anyMatch(s -> key.equals("" + s))) {
        continue;
      }
      PropertyDescriptor descriptor = instance.getPropertyDescriptor(key);
      String pasted;
      try {
        pasted = paste(text, descriptor, deployed.parameters(component));
      } catch (IllegalArgumentException e) {
        throw flow.failure(component + " / " + key + ": " + e.getMessage(), List.of());
      }
      if (descriptor.getControllerServiceDefinition() != null && added.add(pasted)) {
        enable(ComponentChoice.one("service of the flow", pasted, services(flow), Component::id));
      }
      setter.accept(descriptor, pasted);
    }
  }

  private void enable(Component service) {
    ControllerService standIn = standIns.get(service.name());
    if (standIn == null && service.role() == Role.OUTSIDE_SERVICE) {
      throw flow.failure(
          "the service \"" + service.name() + "\" is outside the flow; give a stand-in", List.of());
    }
    ControllerService instance =
        standIn == null ? create(service, ControllerService.class) : standIn;
    try {
      runner.addControllerService(service.id(), instance);
      if (standIn == null) {
        configure(service, instance, (key, text) -> runner.setProperty(instance, key, text));
      }
      runner.enableControllerService(instance);
    } catch (InitializationException | IllegalStateException e) {
      // NiFi quotes the value that it refuses.
      String reason =
          String.valueOf(e.getMessage()).replaceAll("(?s) validated against '.*' is", " is");
      throw flow.failure(service + " cannot be enabled", List.of(reason));
    }
  }

  /** The harness has no parameters, so their values go into the text. */
  private static String paste(
      String text, PropertyDescriptor descriptor, Map<String, String> parameters) {
    List<Query.Range> expressions =
        descriptor.isExpressionLanguageSupported()
            ? Query.extractExpressionRanges(text)
            : List.of();
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (Query.Range range : expressions) {
      out.append(plain(text.substring(at, range.getStart()), parameters));
      at = range.getEnd() + 1;
      Matcher within = PARAMETER.matcher(text.substring(range.getStart(), at));
      out.append(
          within.replaceAll(
              match -> {
                byte[] value = plain(match.group(2), parameters).getBytes(UTF_8);
                String exact =
                    "literal('" + Base64.getEncoder().encodeToString(value) + "'):base64Decode()";
                String before = match.group(1);
                return Matcher.quoteReplacement(
                    before + (before.equals("${") ? exact : "${" + exact + "}"));
              }));
    }
    return out + plain(text.substring(at), parameters);
  }

  private static String plain(String text, Map<String, String> parameters) {
    return NifiExpressions.run(text, false, Map.of(), parameters);
  }

  private <T> T create(Component component, Class<T> type) {
    try {
      return Class.forName(component.type(), true, Thread.currentThread().getContextClassLoader())
          .asSubclass(type)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw flow.failure(
          component
              + " needs the "
              + type.getSimpleName()
              + " "
              + component.type()
              + " on the class path",
          List.of(e));
    }
  }
}
