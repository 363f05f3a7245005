package io.flowstamp.nar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.flowstamp.config.Config;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.DataUnit;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;

/**
 * A processor that takes a feed from each FlowFile.
 *
 * @param <T> what it makes of a configuration, once, for all its tasks to share
 */
abstract class FeedProcessor<T> extends AbstractProcessor {
  static final String PROBLEMS = "flowstamp.problems";

  static final PropertyDescriptor MAXIMUM_FEED_SIZE =
      new PropertyDescriptor.Builder()
          .name("Maximum Feed Size")
          .description("A larger feed goes to failure without being parsed.")
          .addValidator(StandardValidators.createDataSizeBoundsValidator(1, Limits.FILE_BYTES))
          .defaultValue("1 MB")
          .required(true)
          .build();

  static final Relationship FAILURE =
      new Relationship.Builder()
          .name("failure")
          .description("The incoming FlowFile, with the reasons in " + PROBLEMS + ".")
          .build();

  // NiFi keeps attributes on its heap.
  private static final int LONGEST_REPORT = 8_000;

  private record Prepared<T>(Config config, T value) {}

  private volatile @Nullable Function<Config, T> preparation;
  private volatile @Nullable Prepared<T> prepared;

  /** Reads the properties, and says what to make of each configuration. */
  abstract Function<Config, T> preparation(ProcessContext context);

  /** Transfers the FlowFile, or leaves it as it is and throws {@link FlowstampException}. */
  abstract void process(
      FlowFile flowFile, T prepared, ProcessContext context, ProcessSession session);

  /** Prepares for the first time, so that a bad property keeps the processor from starting. */
  final void schedule(ProcessContext context) {
    prepared = null;
    try {
      preparation = preparation(context);
      prepare(SharedProperties.service(context));
    } catch (FlowstampException e) {
      throw new ProcessException(e.getMessage());
    }
  }

  @Override
  public final void onTrigger(ProcessContext context, ProcessSession session) {
    FlowFile flowFile = session.get();
    if (flowFile == null) {
      return;
    }
    ConfigService service = SharedProperties.service(context);
    Prepared<T> known = prepared;
    T current =
        known != null && known.config() == service.config() ? known.value() : prepare(service);
    try {
      process(flowFile, current, context, session);
    } catch (FlowstampException e) {
      String report = report(e.problems());
      getLogger().error("Routing {} to failure:\n{}", flowFile, report);
      session.transfer(session.penalize(session.putAttribute(flowFile, PROBLEMS, report)), FAILURE);
    }
  }

  private synchronized T prepare(ConfigService service) {
    Config config = service.config();
    Prepared<T> known = prepared;
    if (known == null || known.config() != config) {
      known = new Prepared<>(config, requireNonNull(preparation).apply(config));
      prepared = known;
    }
    return known.value();
  }

  static void checkSize(long bytes, ProcessContext context) {
    if (bytes > context.getProperty(MAXIMUM_FEED_SIZE).asDataSize(DataUnit.B)) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED,
          "feed",
          "%d bytes are more than the Maximum Feed Size of %s"
              .formatted(bytes, context.getProperty(MAXIMUM_FEED_SIZE).getValue()));
    }
  }

  /** The problems as an attribute holds them: errors first, in case it is cut short. */
  static String report(List<Problem> problems) {
    return StringUtils.abbreviate(
        problems.stream()
            .sorted((a, b) -> Boolean.compare(b.isError(), a.isError()))
            .map(Problem::toString)
            .collect(joining("\n")),
        LONGEST_REPORT);
  }
}
