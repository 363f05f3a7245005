package io.flowstamp.nar;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.flowstamp.internal.config.Entry;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.Validator;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties that several components have, and how they are read. */
final class SharedProperties {
  static final PropertyDescriptor SERVICE =
      new PropertyDescriptor.Builder()
          .name("Configuration Service")
          .description("Holds the configuration.")
          .identifiesControllerService(ConfigService.class)
          .required(true)
          .build();

  static final PropertyDescriptor KEYS =
      new PropertyDescriptor.Builder()
          .name("Keys")
          .description(
              "A regular expression that a key must match as a whole."
                  + " Keys that do not start with 'config.' are never taken.")
          .addValidator(StandardValidators.REGULAR_EXPRESSION_VALIDATOR)
          .defaultValue(".*")
          .required(true)
          .build();

  /** Files or folders. NiFi would list two types of resource in an order that changes by build. */
  static final Validator PATHS =
      StandardValidators.createListValidator(true, true, StandardValidators.FILE_EXISTS_VALIDATOR);

  private SharedProperties() {}

  static ConfigService service(PropertyContext context) {
    return context.getProperty(SERVICE).asControllerService(ConfigService.class);
  }

  static Predicate<Entry> keys(PropertyContext context) {
    Predicate<String> wanted =
        Pattern.compile(context.getProperty(KEYS).getValue()).asMatchPredicate();
    return entry -> entry.key().startsWith("config.") && wanted.test(entry.key());
  }

  /** The items of a property that separates them by commas. */
  static List<String> items(PropertyValue list) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(Strings.nullToEmpty(list.getValue()));
  }
}
