package io.flowstamp.nifi.descriptors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DescriptorsTest {
  private static final String COORDINATES =
      "<groupId>org.apache.nifi</groupId><artifactId>pool</artifactId><version>2.3.0</version>";
  private static final String XML =
      """
      <extensionManifest>%s<parentNar><version>9.0</version></parentNar>
      <extensions><extension><name>a.Pool</name><type>CONTROLLER_SERVICE</type><properties>
        <property><name>pin</name><displayName>PIN</displayName><sensitive>true</sensitive>
          <required>true</required><expressionLanguageSupported>true</expressionLanguageSupported>
          <expressionLanguageScope>NONE</expressionLanguageScope></property>
        <property><name>token</name><defaultValue>a</defaultValue><required>true</required>
          <allowableValues><allowableValue><displayName>A</displayName><value>a</value>
          </allowableValue></allowableValues>
          <dependencies><dependency><propertyName>pin</propertyName></dependency></dependencies>
        </property>
        <property><name>ssl</name><controllerServiceDefinition><className>a.Ssl</className>
          </controllerServiceDefinition></property></properties>
        <dynamicProperties><dynamicProperty>
          <expressionLanguageScope>ENVIRONMENT</expressionLanguageScope>
        </dynamicProperty></dynamicProperties></extension></extensions></extensionManifest>
      """;
  private static final String JSON =
      """
      {"bundles": [{"componentManifest": {"apis": null, "controllerServices": [{"type": "a.Pool",
        "propertyDescriptors": {
          "pin": {"name": "pin", "displayName": "PIN", "sensitive": true, "required": true,
            "expressionLanguageScope": "ENVIRONMENT", "dependencies": [], "defaultValue": null},
          "token": {"name": "token", "defaultValue": "a", "required": true,
            "allowableValues": [{"value": "a", "displayName": "A"}],
            "dependencies": [{"propertyName": "pin"}], "typeProvidedByValue": null},
          "ssl": {"name": "ssl", "typeProvidedByValue": {"type": "a.Ssl"},
            "allowableValues": [{"value": "an id"}]}},
        "dynamicProperties": [{"expressionLanguageScope": "ENVIRONMENT"}]}]},
        "group": "org.apache.nifi", "artifact": "pool", "version": "2.3.0"}]}
      """;

  @TempDir Path dir;

  static Stream<byte[]> sources() throws IOException {
    return Stream.of(
        bytes(XML.formatted(COORDINATES)),
        bytes("\ufeff" + JSON),
        gzip(bytes("{\"runtimeManifest\": " + JSON + "}")),
        nar(bytes(XML.formatted("")), new byte[9]));
  }

  @ParameterizedTest
  @MethodSource("sources")
  void everySourceTellsTheSame(byte[] content) throws IOException {
    Path file = Files.write(dir.resolve("any"), content);
    for (Descriptors read :
        List.of(Descriptors.parse("any", content), Descriptors.load(List.of(file)))) {
      ComponentType pool = read.type("a.Pool").orElseThrow();
      assertThat(read.nifiMajorVersion()).hasValue(2);
      assertThat(pool.bundle()).isEqualTo(new Bundle("org.apache.nifi", "pool", "2.3.0"));
      assertThat(pool.dynamic("x").expressions()).isEqualTo(Expressions.EVALUATED);
      assertThat(pool.properties().values())
          .containsExactly(
              Descriptor.named("pin")
                  .displayedAs("PIN")
                  .withSensitive(true)
                  .withExpressions(true)
                  .constrained(true, null, Map.of()),
              Descriptor.named("token")
                  .withSensitive(false)
                  .withExpressions(false)
                  .constrained(false, "a", Map.of("a", "A")),
              Descriptor.named("ssl")
                  .withSensitive(false)
                  .withExpressions(false)
                  .withServiceReference(true));
    }
  }

  @Test
  void readsTheNarsOfAFolder() throws IOException {
    Files.write(dir.resolve("a.nar"), nar(bytes(XML.formatted("")), new byte[0]));
    Files.write(dir.resolve("api.nar"), nar(new byte[0], new byte[0]));
    Files.writeString(dir.resolve("notes.txt"), "not a NAR");
    assertThat(Descriptors.load(List.of(dir)).typeNames()).containsExactly("a.Pool");
  }

  @Test
  void theLaterWinsAndOnlyNifisOwnBundlesTellItsVersion() {
    Descriptors theirs =
        Descriptors.parse(
            "theirs",
            bytes(
                XML.formatted("<groupId>acme</groupId><version>7.1</version>")
                    .replace("ENVIRONMENT", "NONE")));
    Descriptors both = Descriptors.parse("ours", bytes(JSON)).and(theirs);
    assertThat(theirs.nifiMajorVersion()).isEmpty();
    assertThat(both.nifiMajorVersion()).hasValue(2);
    assertThat(both.type("a.Pool").orElseThrow().dynamic("x").expressions())
        .isEqualTo(Expressions.UNKNOWN);
  }

  @Test
  void reportsEveryBadPath() throws IOException {
    List<Path> paths =
        List.of(
            dir.resolve("absent"),
            Files.createDirectory(dir.resolve("empty")),
            Files.writeString(dir.resolve("flow"), "{\"flowContents\": {}}"),
            Files.writeString(dir.resolve("json"), JSON.substring(0, 200)),
            Files.write(dir.resolve("nar"), Arrays.copyOf(nar(bytes(XML), new byte[0]), 200)));
    assertThat(problems(() -> Descriptors.load(paths)))
        .extracting(problem -> problem.message().substring(0, 12))
        .containsExactly(
            "no such file", "describes no", "describes no", "not valid JS", "the archive ");
  }

  @Test
  void refusesBombs() throws IOException {
    byte[] huge = new byte[Limits.FILE_BYTES + (1 << 20)];
    byte[] deep = bytes("{\"a\":".repeat(300));
    for (byte[] bomb : List.of(gzip(huge), nar(bytes(XML), huge), deep)) {
      assertThat(problems(() -> Descriptors.parse("bomb", bomb)))
          .extracting(Problem::kind)
          .containsExactly(Kind.LIMIT_EXCEEDED);
    }
  }

  @ParameterizedTest
  @CsvSource({"1.18.0, 1, 120", "2.3.0, 2, 118"})
  void readsARealServersManifest(String version, int major, int types) {
    Path file = Path.of("../../shared/nifi/runtime-manifest-" + version + ".json.gz");
    assumeTrue(Files.exists(file));
    Descriptors read = Descriptors.load(List.of(file));
    assertThat(read.nifiMajorVersion()).hasValue(major);
    assertThat(read.typeNames()).hasSize(types);
    ComponentType put = read.type("org.apache.nifi.processors.standard.PutFile").orElseThrow();
    assertThat(put.properties().get("Directory").expressions()).isEqualTo(Expressions.EVALUATED);
  }

  private static List<Problem> problems(ThrowingCallable call) {
    return catchThrowableOfType(FlowstampException.class, call).problems();
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  private static byte[] nar(byte[] extensions, byte[] jar) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      out.write(bytes("Nar-Group: org.apache.nifi\nNar-Id: pool\nNar-Version: 2.3.0\n"));
      out.putNextEntry(new ZipEntry("META-INF/bundled-dependencies/pool.jar"));
      out.write(jar);
      out.putNextEntry(new ZipEntry("META-INF/docs/extension-manifest.xml"));
      out.write(extensions);
    }
    return bytes.toByteArray();
  }
}
