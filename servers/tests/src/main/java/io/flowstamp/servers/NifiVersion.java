package io.flowstamp.servers;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The releases of NiFi that the build assembles. */
public enum NifiVersion {
  /** Has no UpdateAttribute. */
  V1("1.18.0", "nifi1"),
  /** Needs a JDK 21 or later. */
  V2("2.3.0", "nifi2");

  /** This module's compiled classes; everything assembled is found from here. */
  static final Path CLASSES = classes();

  private static final Pattern JAVA_21_OR_LATER =
      Pattern.compile("JAVA_VERSION=\"(2[1-9]|[3-9]\\d)");

  private final String number;
  private final String module;

  NifiVersion(String number, String module) {
    this.number = number;
    this.module = module;
  }

  /** The folder of the server's jars and NARs. */
  public Path lib() {
    return CLASSES.resolve("../../../" + module + "/target/lib").normalize();
  }

  /** A JVM that suits this release, with its libraries, these classes and further jar folders. */
  ProcessBuilder java(List<Path> folders, String... arguments) throws IOException {
    Path home = this == V1 ? Path.of(System.getProperty("java.home")) : newerJdk();
    String jars =
        Stream.concat(Stream.of(lib()), folders.stream())
            .map(folder -> File.pathSeparator + folder + File.separator + "*")
            .collect(joining());
    List<String> command = new ArrayList<>();
    command.addAll(List.of(home.resolve("bin/java").toString(), "-cp", CLASSES + jars));
    command.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  private static Path newerJdk() throws IOException {
    String named = System.getenv("NIFI2_JAVA_HOME");
    File[] homes =
        named != null ? new File[] {new File(named)} : new File("/usr/lib/jvm").listFiles();
    for (File home : homes == null ? List.<File>of() : Stream.of(homes).sorted().toList()) {
      Path release = home.toPath().resolve("release");
      if (Files.exists(release) && JAVA_21_OR_LATER.matcher(Files.readString(release)).find()) {
        return home.toPath();
      }
    }
    throw new IllegalStateException(
        "NiFi 2 needs a JDK 21 or later, and %s holds none: set NIFI2_JAVA_HOME to one"
            .formatted(named != null ? named : "/usr/lib/jvm"));
  }

  private static Path classes() {
    try {
      return Path.of(NifiVersion.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The release number, such as {@code 2.3.0}. */
  @Override
  public String toString() {
    return number;
  }
}
