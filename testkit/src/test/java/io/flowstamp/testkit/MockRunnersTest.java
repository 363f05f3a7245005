package io.flowstamp.testkit;

import static io.flowstamp.testkit.Greeter.SECRET;
import static io.flowstamp.testkit.Greeter.SHORT_SECRET;
import static io.flowstamp.testkit.Greeter.fails;
import static org.apache.nifi.expression.ExpressionLanguageScope.FLOWFILE_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MockRunnersTest {
  private static final Relationship SUCCESS = new Relationship.Builder().name("success").build();

  @TempDir Path folder;

  public interface Signer extends ControllerService {
    String sign();
  }

  private static PropertyDescriptor signer(String name) {
    return new PropertyDescriptor.Builder()
        .name(name)
        .identifiesControllerService(Signer.class)
        .build();
  }

  public static class Signature extends AbstractControllerService implements Signer {
    private static final PropertyDescriptor PASSWORD =
        new PropertyDescriptor.Builder()
            .name("Password")
            .sensitive(true)
            .addValidator(StandardValidators.NON_EMPTY_VALIDATOR)
            .build();

    private String signature;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
      return List.of(PASSWORD, signer("Next"));
    }

    @OnEnabled
    public void enable(ConfigurationContext context) {
      Signer next = context.getProperty(signer("Next")).asControllerService(Signer.class);
      signature = context.getProperty(PASSWORD).getValue() + (next == null ? "" : next.sign());
    }

    @Override
    public String sign() {
      return signature;
    }
  }

  public static class Greet extends AbstractProcessor {
    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
      return List.of(signer("Signer"));
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
      return new PropertyDescriptor.Builder()
          .name(name)
          .dynamic(true)
          .expressionLanguageSupported(FLOWFILE_ATTRIBUTES)
          .addValidator(Validator.VALID)
          .build();
    }

    @Override
    public Set<Relationship> getRelationships() {
      return Set.of(SUCCESS);
    }

    @Override
    public void onTrigger(ProcessContext context, ProcessSession session) {
      FlowFile file = session.get();
      for (PropertyDescriptor key : context.getProperties().keySet()) {
        String value =
            key.isDynamic()
                ? context.getProperty(key).evaluateAttributeExpressions(file).getValue()
                : context.getProperty(key).asControllerService(Signer.class).sign();
        file = session.putAttribute(file, key.getName(), value);
      }
      session.transfer(file, SUCCESS);
    }
  }

  private static Map<String, String> run(TestRunner runner) {
    runner.enqueue("", Map.of("filename", "a.csv"));
    runner.run();
    return runner.getFlowFilesForRelationship(SUCCESS).get(0).getAttributes();
  }

  private FlowUnderTest edited(String right, String wrong) throws IOException {
    return Greeter.edited(folder, right, wrong).stamp("sales.orders");
  }

  @Test
  void runsWithParametersVariablesSecretsAndAChainOfServices() {
    TestRunner runner = MockRunners.of(Greeter.kit().stamp("sales.orders", "prod"), "Greet");
    assertThat(run(runner))
        .containsEntry("Greeting", "Good day a.csv of orders")
        .containsEntry("Folder", "/data/north/in")
        .containsEntry("Shout", "GOOD DAY'!")
        .containsEntry("Retries", "5")
        .containsEntry("Signer", SECRET + SHORT_SECRET)
        .doesNotContainKeys("Spare", "@run_schedule");
    assertThat(runner.getProcessContext().getAnnotationData()).isEqualTo("advanced");
  }

  @Test
  void serviceOutsideTheFlowNeedsAStandIn() throws IOException {
    FlowUnderTest flow = edited("\"Signer\": \"signer\"", "\"Signer\": \"far\"");
    Signer standIn =
        new Signature() {
          @Override
          public String sign() {
            return "stand-in";
          }
        };
    fails(() -> MockRunners.of(flow, "Greet"), "\"Far\" is outside the flow; give a stand-in");
    fails(() -> MockRunners.of(flow, "Greet", Map.of("Fat", standIn)), "did you mean Far?");
    assertThat(run(MockRunners.of(flow, "Greet", Map.of("Far", standIn))))
        .containsEntry("Signer", "stand-in");
  }

  @Test
  void wrongTemplatesFailWithThePlace() throws IOException {
    FlowUnderTest absent = edited("Test$Signature", "Test$Absent");
    fails(() -> MockRunners.of(absent, "Greet"), "\"Signer\" needs", "on the class path");
    FlowUnderTest undeclared = edited("#{root}", "#{rot}");
    fails(() -> MockRunners.of(undeclared, "Greet"), "Folder: the parameter rot has no value");
    FlowUnderTest invalid = edited("\"Password\": \"$$", "\"Old Password\": \"$$");
    fails(() -> MockRunners.of(invalid, "Greet"), "\"Notary\" cannot be enabled", "Old Password");
  }
}
