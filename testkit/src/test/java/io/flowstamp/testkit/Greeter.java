package io.flowstamp.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A small template that is right, and the means to make it wrong in one way. */
final class Greeter {
  static final String SECRET = "marker-5ecret";
  static final String SHORT_SECRET = "q7z";
  static final String FOLDER = "src/test/resources/greeter/";

  private Greeter() {}

  static TemplateKit kit() {
    return kit(FOLDER + "flow.json");
  }

  private static TemplateKit kit(String flow) {
    return TemplateKit.of(flow)
        .config(FOLDER + "application.properties")
        .feeds(FOLDER + "feeds")
        .environment("DB_PASSWORD", SECRET);
  }

  static TemplateKit edited(Path folder, String right, String wrong) throws IOException {
    String flow = Files.readString(Path.of(FOLDER, "flow.json"));
    assertThat(flow).contains(right);
    Path file = Files.createTempFile(folder, "flow", ".json");
    return kit(Files.writeString(file, flow.replace(right, wrong)).toString());
  }

  /** The check fails with these words, and with no secret anywhere in what it throws. */
  static void fails(ThrowingCallable check, String... words) {
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(check)
        .withMessageContainingAll(words)
        .extracting(Throwables::getStackTraceAsString)
        .asString()
        .doesNotContain(SECRET, SHORT_SECRET);
  }
}
