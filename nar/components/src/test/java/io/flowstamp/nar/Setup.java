package io.flowstamp.nar;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.nifi.processor.Processor;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.springframework.security.crypto.encrypt.Encryptors;

/** A processor with its service, on a folder of configuration that holds every kind of secret. */
final class Setup implements AutoCloseable {
  /** Part of every secret. */
  static final String SECRET = "hunter2";

  private static final String KEY = SECRET + " opens all";

  final TestRunner runner;
  final LayeredConfigService service = new LayeredConfigService();
  private final Path folder;

  @SuppressWarnings("deprecation") // As Kylo encrypted.
  Setup(Class<? extends Processor> type, Path folder) throws IOException, InitializationException {
    this.folder = folder;
    String cipher = Encryptors.text(KEY, "deadbeef").encrypt(SECRET + "-cipher");
    Path file =
        write(
            "application.properties",
            """
            config.root=/data
            config.dir=${config.root}/${metadata.systemFeedName}
            config.users.input-dir=${config.root}/in/users
            config.db.password=%1$s-named
            config.db.url=jdbc:x?password=${config.db.password}
            config.vault={cipher}%2$s
            config.pin=%1$s-listed
            flowstamp.secrets=config.pin
            hive.schema=raw
            """
                .formatted(SECRET, cipher));
    runner = TestRunners.newTestRunner(type);
    runner.addControllerService(
        "config",
        service,
        Map.of(
            "Configuration Files",
            file.toString(),
            "Encryption Key",
            KEY,
            "Refresh Interval",
            "10 millis"));
    runner.setProperty(SharedProperties.SERVICE, "config");
  }

  Path write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  TestRunner enabled() {
    runner.enableControllerService(service);
    return runner;
  }

  @Override
  public void close() {
    service.stop();
  }
}
