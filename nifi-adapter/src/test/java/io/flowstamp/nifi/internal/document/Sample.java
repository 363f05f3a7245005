package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.flowstamp.config.Config;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** One flow in each of NiFi's formats. */
enum Sample {
  DEFINITION("definition.json"),
  TEMPLATE("template.xml"),
  SERVER("flow.xml");

  private final String file;

  Sample(String file) {
    this.file = file;
  }

  String text() {
    try {
      return Resources.toString(Resources.getResource(Sample.class, file), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stamps a flow for the feed users, or throws with all that is wrong. */
  static String stamp(String text, Map<String, String> config) {
    Flow flow = Flow.parse("flow", text.getBytes(UTF_8), Descriptors.none());
    Resolver resolver = Resolver.of(Config.of(config));
    resolver = flow.isXml() ? resolver : resolver.with(Option.DEFER_TO_PARAMETERS);
    Resolution resolution =
        resolver.compile(flow.components()).resolve(Feed.of(Map.of("feedName", "users"))).orThrow();
    Splicer splicer = flow.splicer();
    splicer.splice(resolution, "users");
    // The second time, the splicer knows where values lie.
    Document document = splicer.splice(resolution, "users");
    if (!document.problems().isEmpty()) {
      throw new FlowstampException(document.problems());
    }
    return new String(document.bytes(), UTF_8);
  }
}
