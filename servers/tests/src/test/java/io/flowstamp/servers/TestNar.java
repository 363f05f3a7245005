package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.servers.extensions.FixedWords;
import io.flowstamp.servers.extensions.OnePasswordLogin;
import io.flowstamp.servers.extensions.Say;
import io.flowstamp.servers.extensions.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.nifi.authentication.LoginIdentityProvider;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.Processor;

/** Packs the tests' own extensions. Like many older NARs, this one has no extension manifest. */
final class TestNar {
  private static final Map<Class<?>, Class<?>> EXTENSIONS =
      Map.of(
          LoginIdentityProvider.class, OnePasswordLogin.class,
          ControllerService.class, FixedWords.class,
          Processor.class, Say.class);

  private TestNar() {}

  /** Writes the NAR into a server's folder, and returns settings that load it, open to more. */
  static Map<String, String> install(Path home) throws IOException {
    Path nar = Files.createDirectories(home.resolve("nars")).resolve("tests.nar");
    String classes = Words.class.getPackageName().replace('.', '/') + "/";
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(nar))) {
      for (String folder : List.of("META-INF/", "META-INF/services/", classes)) {
        zip.putNextEntry(new ZipEntry(folder));
      }
      zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      zip.write("Manifest-Version: 1.0\nNar-Id: tests\n".getBytes(UTF_8));
      for (Map.Entry<Class<?>, Class<?>> extension : EXTENSIONS.entrySet()) {
        zip.putNextEntry(new ZipEntry("META-INF/services/" + extension.getKey().getName()));
        zip.write(extension.getValue().getName().getBytes(UTF_8));
      }
      for (Class<?> type :
          List.of(OnePasswordLogin.class, Words.class, FixedWords.class, Say.class)) {
        String file = type.getSimpleName() + ".class";
        zip.putNextEntry(new ZipEntry(classes + file));
        try (InputStream code = type.getResourceAsStream(file)) {
          code.transferTo(zip);
        }
      }
    }
    return new HashMap<>(Map.of("nifi.nar.library.directory.tests", nar.getParent().toString()));
  }
}
