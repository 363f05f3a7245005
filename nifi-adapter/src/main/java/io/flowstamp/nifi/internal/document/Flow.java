package io.flowstamp.nifi.internal.document;

import com.google.common.io.Files;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.convert.Conversion;
import io.flowstamp.nifi.internal.convert.TemplateConverter;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A flow definition, Registry snapshot, {@code flow.json} or XML template, gzipped or not, which
 * remembers where each of its values lies. Immutable.
 */
public final class Flow {
  static final String EXPECTED =
      "not a NiFi flow; expected a flow definition or Registry snapshot in JSON, flow.json(.gz), an XML template or a Kylo archive";

  private final String file;
  private final byte @Nullable [] gzipped;
  private final Descriptors descriptors;
  private final Outline outline;
  private final List<Component> components;
  private final @Nullable List<Problem> conversion;

  private Flow(
      String file,
      byte @Nullable [] gzipped,
      byte[] bytes,
      Descriptors descriptors,
      @Nullable List<Problem> conversion) {
    int first = firstCharacter(bytes);
    if (first != '<' && first != '{') {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, file, first < 0 ? "the file is empty" : EXPECTED);
    }
    Syntax syntax =
        first == '<'
            ? new XmlSyntax(file, bytes, Outline.WANTED)
            : new JsonSyntax(file, bytes, Outline.WANTED);
    this.file = file;
    this.gzipped = gzipped;
    this.descriptors = descriptors;
    this.outline = new Outline(file, syntax, descriptors);
    this.components = List.copyOf(outline.components);
    this.conversion = conversion;
  }

  /**
   * Reads a flow, told by its content. The caller gives the bytes up.
   *
   * @param file names it in reports
   * @param descriptors what is known of the types in it
   * @throws FlowstampException if it is no flow, or past a limit
   */
  public static Flow parse(String file, byte[] bytes, Descriptors descriptors) {
    if (!Limits.isGzip(bytes)) {
      return new Flow(file, null, bytes, descriptors, null);
    }
    try {
      return new Flow(file, bytes, Limits.gunzip(file, bytes), descriptors, null);
    } catch (IOException e) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, file, "the gzip data is damaged or cut short");
    }
  }

  // Past white space, and the bytes that byte order marks and UTF-16 add.
  private static int firstCharacter(byte[] bytes) {
    for (byte b : bytes) {
      if (b > ' ') {
        return b;
      }
    }
    return -1;
  }

  /**
   * This flow as a flow definition for the NiFi that its descriptors are of, or else for NiFi 2.
   *
   * @throws FlowstampException if it cannot be converted
   */
  public Flow toJson() {
    if (!isXml() && outline.version != 1) {
      return this;
    }
    byte[] bytes = outline.syntax.bytes();
    Conversion converted =
        isXml()
            ? TemplateConverter.convert(file, bytes, descriptors)
            : TemplateConverter.upgrade(file, bytes, descriptors);
    if (Arrays.equals(converted.json(), bytes)) {
      return new Flow(file, gzipped, bytes, descriptors, converted.problems());
    }
    return new Flow(file + " as JSON", null, converted.json(), descriptors, converted.problems());
  }

  /** What {@link #toJson} could not carry over into this flow. */
  public List<Problem> conversionProblems() {
    return conversion == null ? List.of() : conversion;
  }

  /** The name of the template or top group, or else of the file. */
  public String name() {
    return outline.name.isBlank() ? Files.getNameWithoutExtension(file) : outline.name;
  }

  /** The file that it was read from. */
  public String file() {
    return file;
  }

  /** Whether it is an XML template. */
  public boolean isXml() {
    return outline.syntax instanceof XmlSyntax;
  }

  /** The ending for a file of this format, such as {@code .json}. */
  public String extension() {
    return (isXml() ? ".xml" : ".json") + (gzipped == null ? "" : ".gz");
  }

  /**
   * The major version of the NiFi that it was converted for, or else whose bundles it names; 0.x is
   * 1.
   */
  public OptionalInt nifiMajorVersion() {
    if (conversion != null) {
      return OptionalInt.of(descriptors.nifiMajorVersion().orElse(2));
    }
    return outline.version == 0 ? OptionalInt.empty() : OptionalInt.of(outline.version);
  }

  /** Its processors, controller services, variables and parameter contexts. */
  public List<Component> components() {
    return components;
  }

  /** What is known of a dynamic property that a rule adds to one of its components. */
  public Descriptor describeAdded(Component component, String key) {
    return descriptors
        .type(component.type())
        .map(type -> type.dynamic(key))
        .orElseGet(() -> Descriptor.named(key));
  }

  /** A writer for the resolutions of one plan of its components. */
  public Splicer splicer() {
    return new Splicer(this, outline);
  }

  Outline outline() {
    return outline;
  }

  byte @Nullable [] gzipped() {
    return gzipped;
  }

  @Override
  public String toString() {
    return name() + " (" + file + ")";
  }
}
