package io.flowstamp.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.nifi.internal.history.KnownProperty;
import io.flowstamp.nifi.internal.history.KnownType;
import io.flowstamp.nifi.internal.history.Migration;
import io.flowstamp.nifi.internal.history.NifiHistory;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the table, which is read from NiFi's source, against NiFi's own compiled components. */
class NifiHistoryIT {
  private static final Path LIB = NifiVersion.V2.lib();

  @TempDir Path folder;

  @Test
  void agreesWithEveryComponentOfTheServer() throws Exception {
    List<String> observed = probe();
    List<String> tabled = new ArrayList<>();
    for (String type : observed.stream().map(line -> line.split("\t")[0]).distinct().toList()) {
      NifiHistory.find(type, NifiVersion.V2.toString())
          .filter(known -> known.presence() == KnownType.Presence.PRESENT)
          .ifPresent(known -> facts(known).forEach(fact -> tabled.add(known.name() + "\t" + fact)));
    }

    assertThat(observed)
        .contains(
            "org.apache.nifi.processors.standard.InvokeHTTP\trenames Remote URL to [HTTP URL]",
            "org.apache.nifi.dbcp.DBCPConnectionPool\texists");
    assertThat(tabled).containsExactlyInAnyOrderElementsOf(observed);
  }

  private static List<String> facts(KnownType type) {
    List<String> facts = new ArrayList<>(List.of("exists"));
    for (KnownProperty property : type.properties()) {
      if (property.declared()) {
        facts.add(
            "has %s shown as %s, sensitive %s, expressions %s"
                .formatted(
                    property.name(),
                    property.displayName(),
                    property.sensitive(),
                    property.expressions().orElseThrow()));
      }
    }
    Migration migration = type.migration();
    migration.renamed().forEach((old, key) -> facts.add("renames " + old + " to " + List.of(key)));
    migration.removed().forEach(key -> facts.add("removes " + key));
    migration.relationships().forEach((old, to) -> facts.add("routes " + old + " to " + to));
    migration.createdServices().forEach(service -> facts.add("creates " + service));
    return facts;
  }

  private List<String> probe() throws IOException, InterruptedException {
    Path facts = folder.resolve("facts.txt");
    Path log = folder.resolve("probe.log");
    List<Path> jars =
        List.of(
            LIB.resolveSibling("parents/META-INF/bundled-dependencies"),
            LIB.resolveSibling("processors"),
            unpackNarsWithComponents());
    Process probe =
        NifiVersion.V2
            .java(jars, MigrationProbe.class.getName(), facts.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int exit = probe.waitFor();
    assertThat(exit).as(Files.readString(log)).isZero();
    return Files.readAllLines(facts);
  }

  private Path unpackNarsWithComponents() throws IOException {
    Path jars = Files.createDirectory(folder.resolve("jars"));
    try (DirectoryStream<Path> nars = Files.newDirectoryStream(LIB, "*.nar")) {
      for (Path nar : nars) {
        try (FileSystem zip = FileSystems.newFileSystem(nar)) {
          Path manifest = zip.getPath("META-INF/docs/extension-manifest.xml");
          if (Files.exists(manifest) && Files.readString(manifest).contains("<extension>")) {
            copyJars(zip.getPath("META-INF/bundled-dependencies"), jars);
          }
        }
      }
    }
    return jars;
  }

  private static void copyJars(Path from, Path to) throws IOException {
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(from, "*.jar")) {
      for (Path jar : jars) {
        Files.copy(
            jar, to.resolve(jar.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }
}
