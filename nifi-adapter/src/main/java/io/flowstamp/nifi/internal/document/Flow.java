package io.flowstamp.nifi.internal.document;

import com.google.common.base.Suppliers;
import com.google.common.graph.Traverser;
import com.google.common.io.Files;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.nifi.internal.versions.FlowKnowledge;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.nifi.internal.xml.Xml;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A flow definition, Registry snapshot, {@code flow.json}, {@code flow.xml} or XML template,
 * gzipped or not, which remembers where each of its values lies. Immutable.
 */
public final class Flow {
  /** How the mark starts that a deployment leaves in the comments of a group. */
  public static final String MARK = "[flowstamp ";

  /** The message for well-formed JSON or XML, or other text, that is plainly no flow. */
  public static final String EXPECTED =
      "not a NiFi flow; expected a flow definition or Registry snapshot in JSON, flow.json(.gz), flow.xml(.gz), an XML template or a Kylo archive";

  private static final int LARGE = 4 << 20;

  private final String file;
  private final byte @Nullable [] gzipped;
  private final Descriptors descriptors;
  private final Syntax syntax;
  private final Outline outline;
  private final List<Component> components;
  private final @Nullable Flow source;

  /** Gives the nodes the places of the user's files, if the bytes are not a file's own. */
  private final @Nullable Consumer<Syntax> tracer;

  private final Supplier<Map<String, Provenance>> provenances =
      Suppliers.memoize(this::provenances);
  private final List<Problem> conversion;
  private final List<Change> conversions;

  private Flow(
      String file,
      byte @Nullable [] gzipped,
      Syntax syntax,
      Descriptors descriptors,
      @Nullable Flow source,
      @Nullable Consumer<Syntax> tracer,
      List<Problem> conversion,
      List<Change> conversions) {
    this.file = file;
    this.gzipped = gzipped;
    this.descriptors = descriptors;
    this.outline = new Outline(file, Snapshot.of(file, syntax), descriptors);
    this.syntax = syntax;
    this.components = outline.read(syntax.root());
    this.source = source;
    components.forEach(this::refuseKeyGivenTwice);
    this.tracer = tracer;
    this.conversion = List.copyOf(conversion);
    this.conversions = List.copyOf(conversions);
  }

  /**
   * Reads a flow, told by its content. The caller gives the bytes up.
   *
   * @param file names it in reports
   * @param descriptors what is known of the types in it
   * @throws FlowstampException if it is no flow, or past a limit
   */
  public static Flow parse(String file, byte[] bytes, Descriptors descriptors) {
    return parse(file, bytes, descriptors, Format.WANTED);
  }

  /**
   * As {@link #parse}, for a caller that will ask for its {@link #survey}, which is then at hand.
   */
  public static Flow parseWhole(String file, byte[] bytes, Descriptors descriptors) {
    return parse(file, bytes, descriptors, null);
  }

  private static Flow parse(
      String file, byte[] bytes, Descriptors descriptors, @Nullable Set<String> wanted) {
    try {
      boolean zipped = Limits.isGzip(bytes);
      byte[] plain = zipped ? Limits.gunzip(file, bytes) : bytes;
      boolean large = plain.length > LARGE;
      boolean xml = Xml.firstCharacter(plain) == '<';
      Syntax syntax = Syntax.parse(file, plain, large && xml ? Format.WANTED : wanted, large);
      return new Flow(
          file, zipped ? bytes : null, syntax, descriptors, null, null, List.of(), List.of());
    } catch (IOException e) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, Location.of(file), "the gzip data is damaged or cut short");
    }
  }

  private static Syntax read(
      String file, byte[] bytes, @Nullable Set<String> wanted, @Nullable Consumer<Syntax> tracer) {
    Syntax syntax = Syntax.parse(file, bytes, wanted, false);
    if (tracer != null) {
      tracer.accept(syntax);
    }
    return syntax;
  }

  /** The flow that a conversion made of this one. Its places are still those of this one's file. */
  public Flow convertedTo(byte[] json, List<Problem> problems, List<Change> changes) {
    if (Arrays.equals(json, syntax.bytes())) {
      return new Flow(file, gzipped, syntax, descriptors, this, tracer, problems, changes);
    }
    Consumer<Syntax> origins =
        made ->
            Origins.trace(
                Snapshot.of(file, made), Snapshot.of(file, index()), NifiTarget.of(descriptors));
    return new Flow(
        file,
        null,
        read(file, json, syntax.isSurvey() ? Format.WANTED : syntax.wanted, origins),
        descriptors,
        this,
        origins,
        problems,
        changes);
  }

  /** The flow that was put together from this one and these parts. */
  Flow assembled(byte[] bytes, Assembly.Trace trace, Collection<Flow> parts) {
    List<Problem> problems = new ArrayList<>(conversion);
    List<Change> changes = new ArrayList<>(conversions);
    parts.forEach(part -> problems.addAll(part.conversion));
    parts.forEach(part -> changes.addAll(part.conversions));
    return new Flow(
        file,
        gzipped,
        read(file, bytes, Format.WANTED, trace),
        descriptors,
        source,
        trace,
        problems,
        changes);
  }

  /** Where the group, component, connection or label with an identifier was written. */
  public Optional<Provenance> provenanceOf(String identifier) {
    return Optional.ofNullable(provenances.get().get(identifier));
  }

  private Map<String, Provenance> provenances() {
    Syntax whole = index();
    Map<String, Provenance> found = new HashMap<>();
    for (Node element :
        Traverser.forTree(outline.format::elements).breadthFirst(Snapshot.of(file, whole).top())) {
      found.putIfAbsent(element.id(), Provenance.of(whole, element, element.copy()));
    }
    return found;
  }

  /** Whether there are groups within its top group. */
  public boolean hasInnerGroups() {
    return outline.groups.size() > 1;
  }

  // The parser sees this in a JSON object, but not in XML's entries or a list of parameters.
  private void refuseKeyGivenTwice(Component component) {
    if (!isXml() && component.role() != Component.Role.PARAMETERS) {
      return;
    }
    Set<String> keys = new HashSet<>();
    for (Property property : component.properties()) {
      if (!keys.add(property.key())) {
        throw Json.givenTwice(
            Location.of(component.origin().file(), property.line()), property.key());
      }
    }
  }

  /** What the conversion could not carry over into this flow. */
  public List<Problem> conversionProblems() {
    return conversion;
  }

  /** The Expression Language of its descriptors' NiFi, or else of the one that it is for. */
  public NifiExpressions language() {
    boolean nifi1 = descriptors.nifiMajorVersion().orElse(nifiMajorVersion().orElse(0)) == 1;
    return nifi1 ? NifiExpressions.OF_NIFI_1 : NifiExpressions.LANGUAGE;
  }

  /** Whether a conversion made it. */
  public boolean isConverted() {
    return source != null;
  }

  /** What the conversion changed. */
  public List<Change> conversions() {
    return conversions;
  }

  /** The release of the NiFi that wrote the user's file; empty if nothing tells. */
  public String release() {
    if (source != null) {
      return source.release();
    }
    return isXml() && outline.release.isEmpty() ? NifiTarget.LAST_OF_NIFI_1 : outline.release;
  }

  /** Whether a file was refused for being something else, and not for being a damaged flow. */
  public static boolean isPlainlyNone(FlowstampException refusal) {
    return refusal.problems().stream().allMatch(it -> it.message().equals(EXPECTED));
  }

  /** Whether a value is a secret that a server encrypted in its own flow. */
  public static boolean isEncrypted(@Nullable String value) {
    return value != null && value.startsWith("enc{") && value.endsWith("}");
  }

  /** As {@link #isEncrypted}, but exact: a server writes hex digits, and a password may not. */
  public static boolean isCipher(String value) {
    return isEncrypted(value) && value.matches("enc\\{\\p{XDigit}+}");
  }

  /** Whether its top group, or the only group in that, bears the mark of a deployment. */
  public boolean isDeployed() {
    if (!syntax.mayBearMark()) {
      return false;
    }
    Node top = Snapshot.of(file, index()).top();
    List<Node> groups = top.all("processGroups");
    boolean wrapped = groups.size() == 1 && top.all("processors").isEmpty();
    return top.text("comments").contains(MARK)
        || (wrapped && groups.get(0).text("comments").contains(MARK));
  }

  /** The whole document. Stamping keeps only the nodes that it needs, so it may be parsed anew. */
  public Syntax index() {
    return syntax.isWhole() && !syntax.isSurvey()
        ? syntax
        : read(file, syntax.bytes(), null, tracer);
  }

  /**
   * The whole document for its {@link Node#tree}. A large one keeps no nodes within a component.
   */
  public Syntax survey() {
    if (syntax.isWhole()) {
      return syntax;
    }
    boolean folds = syntax.bytes().length > LARGE && tracer == null && !isXml();
    return folds ? Syntax.parse(file, syntax.bytes(), null, true) : index();
  }

  /** What is known of the types in it. */
  public Descriptors descriptors() {
    return descriptors;
  }

  /** The name of the template or top group, or else of the file. */
  public String name() {
    String name = outline.snapshot.name();
    return name.isBlank() ? Files.getNameWithoutExtension(file) : name;
  }

  /** The file that it was read from. */
  public String file() {
    return file;
  }

  /** Whether it is an XML template or {@code flow.xml}. */
  public boolean isXml() {
    return syntax instanceof XmlSyntax;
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
    if (source != null) {
      return OptionalInt.of(NifiTarget.of(descriptors).majorVersion());
    }
    return release().isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(NifiTarget.ofRelease(release()).isNifi1() ? 1 : 2);
  }

  /** All in it that a rule or a placeholder may change. */
  public List<Component> components() {
    return components;
  }

  /** The context of a group and all that it inherits from, where the file tells. */
  public Optional<List<String>> contextsOf(Group group) {
    String bound = group.parameterContext();
    List<String> names = bound == null ? List.of() : outline.contexts.lineage(bound);
    return Optional.of(names)
        .filter(
            all ->
                outline.format != Format.TEMPLATE
                    && outline.contexts.nodes.keySet().containsAll(all));
  }

  /** What is known of its components beyond the properties that they list. */
  public TypeKnowledge knowledge() {
    NifiTarget target = NifiTarget.of(descriptors);
    NifiTarget written = NifiTarget.ofRelease(release());
    boolean forTarget = target.isVersionKnown() || source != null;
    return new FlowKnowledge(
        forTarget || !descriptors.isEmpty() ? target : written,
        target.isVersionKnown() && source != null ? target : written,
        isXml(),
        outline::parameter);
  }

  /** A writer for the resolutions of one plan of its components. */
  public Splicer splicer() {
    return new Splicer(this, syntax, outline);
  }

  byte @Nullable [] gzipped() {
    return gzipped;
  }

  /** Whether its bytes are those of its file. */
  boolean isOriginal() {
    return tracer == null;
  }

  Charset charset() {
    return syntax.charset;
  }

  @Override
  public String toString() {
    return name() + " (" + file + ")";
  }
}
