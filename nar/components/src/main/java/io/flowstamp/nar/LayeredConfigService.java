package io.flowstamp.nar;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.flowstamp.config.Config;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.nifi.annotation.behavior.Restricted;
import org.apache.nifi.annotation.behavior.Restriction;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.RequiredPermission;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.reporting.InitializationException;
import org.jspecify.annotations.Nullable;

/** Holds the configuration in a set of files, and follows them as they change. */
@Tags({"flowstamp", "kylo", "configuration", "properties", "yaml", "profile"})
@CapabilityDescription(
    "Holds Flowstamp's layered configuration: .properties or YAML files, their profile and"
        + " .override siblings, and the categories folder. Picks up files that change, come or go."
        + " While one is broken it keeps the last good configuration, and logs why.")
@Restricted(
    restrictions =
        @Restriction(
            requiredPermission = RequiredPermission.READ_FILESYSTEM,
            explanation =
                "Reads any file that NiFi can, and values in it can read NiFi's environment."))
@SeeAlso({StampFlow.class, SetConfigAttributes.class})
public final class LayeredConfigService extends AbstractControllerService implements ConfigService {
  static final PropertyDescriptor FILES =
      new PropertyDescriptor.Builder()
          .name("Configuration Files")
          .description(
              "Paths separated by commas, lowest layer first. The categories folder lies beside"
                  + " the first file. A folder gives one secret key for each file in it.")
          .addValidator(SharedProperties.PATHS)
          .required(true)
          .build();

  static final PropertyDescriptor PROFILES =
      new PropertyDescriptor.Builder()
          .name("Profiles")
          .description(
              "Names separated by commas: 'prod' reads application-prod.properties after"
                  + " application.properties.")
          .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
          .build();

  static final PropertyDescriptor ENCRYPTION_KEY =
      new PropertyDescriptor.Builder()
          .name("Encryption Key")
          .description("Opens {cipher} values. Without it, ENCRYPT_KEY of NiFi's environment does.")
          .addValidator(StandardValidators.NON_EMPTY_VALIDATOR)
          .sensitive(true)
          .build();

  static final PropertyDescriptor REFRESH_INTERVAL =
      new PropertyDescriptor.Builder()
          .name("Refresh Interval")
          .description(
              "How often the files are read. A change takes effect when two readings in a row"
                  + " agree.")
          .addValidator(StandardValidators.createTimePeriodValidator(10, MILLISECONDS, 365, DAYS))
          .defaultValue("5 sec")
          .required(true)
          .build();

  private volatile @Nullable WatchedConfig watched;
  private volatile @Nullable ScheduledExecutorService refresher;

  @Override
  protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
    return List.of(FILES, PROFILES, ENCRYPTION_KEY, REFRESH_INTERVAL);
  }

  /** Reads the files, and starts to follow them. */
  @OnEnabled
  @SuppressWarnings("FutureReturnValueIgnored") // A refresh logs its own failures.
  public void start(ConfigurationContext context) throws InitializationException {
    WatchedConfig first;
    try {
      first = new WatchedConfig(files(context), getLogger());
    } catch (FlowstampException e) {
      throw new InitializationException(e.getMessage());
    }
    watched = first;
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("Flowstamp refresh").build());
    long interval = context.getProperty(REFRESH_INTERVAL).asTimePeriod(MILLISECONDS);
    thread.scheduleWithFixedDelay(first::refresh, interval, interval, MILLISECONDS);
    refresher = thread;
  }

  private static Config.Builder files(ConfigurationContext context) {
    Config.Builder files = Config.builder();
    SharedProperties.items(context.getProperty(FILES)).forEach(file -> files.file(Path.of(file)));
    SharedProperties.items(context.getProperty(PROFILES)).forEach(files::profile);
    String key = context.getProperty(ENCRYPTION_KEY).getValue();
    Config server = Config.builder().build();
    return files.environment(
        name -> key != null && name.equals("ENCRYPT_KEY") ? key : server.environment(name));
  }

  /** Stops following the files. */
  @OnDisabled
  public void stop() {
    ScheduledExecutorService thread = refresher;
    if (thread != null) {
      thread.shutdown();
    }
    watched = null;
  }

  @Override
  public Config config() {
    return requireNonNull(watched, "the service is not enabled").config();
  }
}
