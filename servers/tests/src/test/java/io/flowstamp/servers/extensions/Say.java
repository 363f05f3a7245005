package io.flowstamp.servers.extensions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;

/** Makes a FlowFile of what its service says. */
public final class Say extends AbstractProcessor {
  private static final Relationship SUCCESS = new Relationship.Builder().name("success").build();

  @Override
  protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
    return List.of(Words.SERVICE);
  }

  @Override
  public Set<Relationship> getRelationships() {
    return Set.of(SUCCESS);
  }

  @Override
  protected Collection<ValidationResult> customValidate(ValidationContext context) {
    PropertyValue service = context.getProperty(Words.SERVICE);
    if (service.isSet()
        && context.getControllerServiceLookup().isControllerServiceEnabled(service.getValue())) {
      FixedWords.dawdle(service.asControllerService(Words.class).word(), Duration.ofSeconds(2));
    }
    return List.of();
  }

  @Override
  public void onTrigger(ProcessContext context, ProcessSession session) {
    String word = context.getProperty(Words.SERVICE).asControllerService(Words.class).word();
    session.transfer(
        session.write(session.create(), out -> out.write(word.getBytes(UTF_8))), SUCCESS);
  }
}
