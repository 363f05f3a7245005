package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.flow.Setting;
import java.util.List;
import java.util.stream.Stream;

/** The names of the fields that steer a feed, and are more than data for its template. */
public final class SteeringFields {
  /** Those that one text can fill. */
  public static final List<String> PLAIN =
      List.of("templateName", "inputProcessorName", "inputProcessorType", "category");

  /** The fields within {@code deploy} and {@code schedule}, with their dots. */
  public static final List<String> NESTED =
      Stream.concat(
              DeployEntry.KEYS.stream().map(key -> "deploy." + key),
              Setting.OF_SCHEDULE.keySet().stream().map(key -> "schedule." + key))
          .toList();

  /** All at the top of a feed. */
  static final List<String> TOP =
      Stream.concat(Stream.of("schedule", "properties", "config", "deploy"), PLAIN.stream())
          .toList();

  private SteeringFields() {}
}
