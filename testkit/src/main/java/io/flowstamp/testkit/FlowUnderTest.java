package io.flowstamp.testkit;

import com.google.common.base.Suppliers;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.AssertProvider;
import org.jspecify.annotations.Nullable;

/** A template stamped for one feed in one profile. Pass it to AssertJ's {@code assertThat}. */
public final class FlowUnderTest implements AssertProvider<FlowAssert> {
  final boolean updatesGoldenFiles;

  final KnownSecrets secrets;

  private final String profile;
  private final StampedFlow file;
  private final Supplier<Deployed> deployed;

  FlowUnderTest(Compiled compiled, @Nullable Feed feed, String profile, boolean update) {
    StampedFlow server = feed == null ? compiled.server().stamp() : compiled.server().stamp(feed);
    this.profile = profile;
    this.updatesGoldenFiles = update;

    this.file = feed == null ? compiled.file().stamp() : compiled.file().stamp(feed);
    this.secrets = new KnownSecrets(compiled.resolver(), server);
    this.deployed =
        Suppliers.memoize(
            () -> {
              if (file.failed() || server.failed()) {
                throw failure(
                    "the flow does not resolve",
                    (file.failed() ? file : server)
                        .problems().stream().filter(Problem::isError).toList());
              }
              return new Deployed(server);
            });
  }

  /** The feed's {@code categoryAndFeedName}, or without one the flow's name. */
  public String name() {
    return file.name();
  }

  /** The profile; empty if there is none. */
  public String profile() {
    return profile;
  }

  /** The flow as a file would hold it, with its changes and problems. */
  public StampedFlow stamped() {
    return file;
  }

  @Override
  public FlowAssert assertThat() {
    return new FlowAssert(this);
  }

  /** The flow as NiFi would hold it; fails the test if it has errors. */
  Deployed deployed() {
    return deployed.get();
  }

  /** Every message is made here, so that none shows a secret. */
  AssertionError failure(String what, List<?> details) {
    StringBuilder message = new StringBuilder(this + ": " + what);
    details.forEach(line -> message.append("\n  ").append(line.toString().replace("\n", "\n  ")));
    return new AssertionError(Secrets.masked(secrets.mask(message.toString())));
  }

  static String title(String name, String profile) {
    return profile.isEmpty() ? name : name + " [" + profile + "]";
  }

  @Override
  public String toString() {
    return title(name(), profile);
  }
}
