package io.flowstamp.nar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.parameter.AbstractParameterProvider;
import org.apache.nifi.parameter.Parameter;
import org.apache.nifi.parameter.ParameterDescriptor;
import org.apache.nifi.parameter.ParameterGroup;
import org.apache.nifi.processor.util.StandardValidators;

/** Serves the configuration as parameters. */
@Tags({"flowstamp", "kylo", "configuration", "parameters"})
@CapabilityDescription(
    "Serves the config. keys as parameters. Secrets are marked sensitive, and come in a group of"
        + " their own: apply all of that group as sensitive. Keys that need a feed are left out.")
public final class ConfigParameterProvider extends AbstractParameterProvider {
  static final PropertyDescriptor GROUP_NAME =
      new PropertyDescriptor.Builder()
          .name("Parameter Group Name")
          .description("Names the group. That of the secrets has ' secrets' after this name.")
          .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
          .defaultValue("Flowstamp")
          .required(true)
          .build();

  @Override
  protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
    return List.of(SharedProperties.SERVICE, GROUP_NAME, SharedProperties.KEYS);
  }

  @Override
  public List<ParameterGroup> fetchParameters(ConfigurationContext context) {
    Config config = SharedProperties.service(context).config();
    Resolver resolver = FeedTemplate.builder(config).withSecrets(true).resolver();
    // No parameter can be named hosts[0]; the whole list is served as hosts.
    Map<String, Change> keys =
        resolver.explainKeys(
            SharedProperties.keys(context).and(key -> !key.key().endsWith("]")), null);
    List<Parameter> plain = new ArrayList<>();
    List<Parameter> secrets = new ArrayList<>();
    ResolvedKeys.of(Maps.filterValues(keys, change -> !needsFeed(change)))
        .forEach(
            (key, value) -> {
              // An empty password is one too: NiFi cannot change a parameter's sensitivity later.
              boolean secret = requireNonNull(keys.get(key)).isSecret() || config.isSecret(key);
              ParameterDescriptor descriptor =
                  new ParameterDescriptor.Builder().name(key).sensitive(secret).build();
              (secret ? secrets : plain).add(parameter(descriptor, value));
            });
    // NiFi lets whoever applies a group choose what is sensitive, so no group mixes the two.
    String name = context.getProperty(GROUP_NAME).getValue();
    return List.of(new ParameterGroup(name, plain), new ParameterGroup(name + " secrets", secrets));
  }

  private static boolean needsFeed(Change change) {
    return change.problems().stream().anyMatch(problem -> problem.kind() == Kind.MISSING_FIELD);
  }

  /** NiFi 1 has only a constructor, and NiFi 2 only a builder. */
  private static Parameter parameter(ParameterDescriptor descriptor, String value) {
    if (Parameter.class.getConstructors().length > 0) {
      return new Parameter(descriptor, value);
    }
    try {
      Class<?> type = Class.forName(Parameter.class.getName() + "$Builder");
      Object builder = type.getConstructor().newInstance();
      type.getMethod("descriptor", ParameterDescriptor.class).invoke(builder, descriptor);
      type.getMethod("value", String.class).invoke(builder, value);
      return (Parameter) type.getMethod("build").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this NiFi has no known way to make a parameter", e);
    }
  }
}
