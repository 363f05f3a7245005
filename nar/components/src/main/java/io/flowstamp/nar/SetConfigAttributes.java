package io.flowstamp.nar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.nifi.expression.ExpressionLanguageScope.FLOWFILE_ATTRIBUTES;

import com.google.common.collect.ImmutableSet;
import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.SideEffectFree;
import org.apache.nifi.annotation.behavior.SupportsBatching;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnScheduled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.util.StandardValidators;

/** Sets a feed's configuration as FlowFile attributes. */
@Tags({"flowstamp", "kylo", "configuration", "attributes", "feed"})
@CapabilityDescription(
    "Sets the config. keys of a feed as attributes, so that ${config.users.input-dir} works"
        + " downstream. A secret, or a value built from one, is never set. The feed is not trusted:"
        + " it cannot read the environment, files or secrets.")
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@SideEffectFree
@SupportsBatching
@WritesAttributes({
  @WritesAttribute(attribute = "config.*", description = "The resolved value of that key."),
  @WritesAttribute(attribute = FeedProcessor.PROBLEMS, description = "On failure, what is wrong.")
})
@SeeAlso(LayeredConfigService.class)
public final class SetConfigAttributes extends FeedProcessor<FeedAttributes> {
  static final PropertyDescriptor FEED_NAME =
      perFlowFile("Feed Name", "The feed's name, for values that use ${metadata.feedName}.");

  static final PropertyDescriptor CATEGORY =
      perFlowFile("Category", "The feed's category, whose file is a layer of its configuration.");

  static final PropertyDescriptor FEED_JSON =
      perFlowFile(
          "Feed JSON",
          "The whole feed, with any other fields and its own config, in place of Feed Name and"
              + " Category.");

  static final Relationship SUCCESS =
      new Relationship.Builder()
          .name("success")
          .description("The FlowFile, with the attributes set.")
          .build();

  private static final ImmutableSet<Relationship> RELATIONSHIPS = ImmutableSet.of(SUCCESS, FAILURE);

  private static PropertyDescriptor perFlowFile(String name, String description) {
    return new PropertyDescriptor.Builder()
        .name(name)
        .description(description)
        .expressionLanguageSupported(FLOWFILE_ATTRIBUTES)
        .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
        .build();
  }

  @Override
  protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
    return List.of(
        SharedProperties.SERVICE,
        FEED_NAME,
        CATEGORY,
        FEED_JSON,
        SharedProperties.KEYS,
        MAXIMUM_FEED_SIZE);
  }

  @Override
  public Set<Relationship> getRelationships() {
    return RELATIONSHIPS;
  }

  @Override
  protected Collection<ValidationResult> customValidate(ValidationContext context) {
    boolean named = context.getProperty(FEED_NAME).isSet() || context.getProperty(CATEGORY).isSet();
    return List.of(
        new ValidationResult.Builder()
            .subject(FEED_JSON.getName())
            .valid(!(named && context.getProperty(FEED_JSON).isSet()))
            .explanation("it takes the place of Feed Name and Category; unset it, or them")
            .build());
  }

  /** Reads the properties. */
  @OnScheduled
  public void start(ProcessContext context) {
    schedule(context);
  }

  @Override
  Function<Config, FeedAttributes> preparation(ProcessContext context) {
    Predicate<Entry> keys = SharedProperties.keys(context);
    return config -> new FeedAttributes(config, keys);
  }

  @Override
  void process(
      FlowFile flowFile,
      FeedAttributes attributes,
      ProcessContext context,
      ProcessSession session) {
    String json = feed(flowFile, context);
    checkSize(json.getBytes(UTF_8).length, context);
    FlowFile result =
        session.putAllAttributes(flowFile, attributes.of(json, flowFile.getAttributes()));
    session.getProvenanceReporter().modifyAttributes(result);
    session.transfer(result, SUCCESS);
  }

  private static String feed(FlowFile flowFile, ProcessContext context) {
    Function<PropertyDescriptor, String> value =
        property -> context.getProperty(property).evaluateAttributeExpressions(flowFile).getValue();
    if (context.getProperty(FEED_JSON).isSet()) {
      return value.apply(FEED_JSON);
    }
    Map<String, String> fields = new HashMap<>();
    if (context.getProperty(FEED_NAME).isSet()) {
      String name = value.apply(FEED_NAME);
      if (name.isBlank()) {
        throw new FlowstampException(
            Kind.MISSING_FIELD,
            FEED_NAME.getName(),
            "it is empty for this FlowFile; set the attribute that it reads");
      }
      fields.put("feedName", name);
    }
    if (context.getProperty(CATEGORY).isSet()) {
      fields.put("category", value.apply(CATEGORY));
    }
    return Json.write(Tree.of(fields));
  }
}
