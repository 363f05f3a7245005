package io.flowstamp.feeds.internal.kylo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** A template or feed as Kylo exports it: a zip of XML templates and JSON. */
public final class KyloArchive {
  private static final String FLOW = "nifiTemplate.xml";
  private static final String SHARED = "nifiConnectingReusableTemplate";
  private static final String REGISTRATION = "template.json";
  private static final String FEED = "feed.json";

  private final String file;
  private final Map<String, byte[]> entries;
  private final Tree registration;

  private KyloArchive(String file, Map<String, byte[]> entries, Tree registration) {
    this.file = file;
    this.entries = entries;
    this.registration = registration;
  }

  /** Unpacks an archive; {@code file} names it in reports. */
  public static KyloArchive unpack(String file, byte[] zip) {
    Map<String, byte[]> entries = new TreeMap<>();
    // Names may be in any code page, and those that matter are ASCII.
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(zip), ISO_8859_1)) {
      long total = 0;
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        // An archive that was unpacked and zipped again has its files in a folder.
        String name = entry.getName().replaceFirst(".*[/\\\\]", "");
        boolean wanted =
            List.of(FLOW, REGISTRATION, FEED).contains(name)
                || (name.startsWith(SHARED) && name.endsWith(".xml"));
        byte[] bytes = Limits.read(file, in, Limits.FILE_BYTES - (int) total);
        total += bytes.length;
        if (wanted && entries.put(name, bytes) != null) {
          throw malformed(file, "it holds " + name + " twice; give one archive at a time");
        }
      }
    } catch (IOException e) {
      throw malformed(file, "the zip data is damaged or cut short");
    }
    byte[] registration = entries.get(REGISTRATION);
    if (!entries.containsKey(FLOW) || registration == null || !hasDirectory(zip)) {
      throw malformed(
          file, "not a whole Kylo archive, which holds " + FLOW + " and " + REGISTRATION);
    }
    return new KyloArchive(file, entries, Json.read(file + "!" + REGISTRATION, registration));
  }

  /** Whether these bytes start as a zip does. */
  public static boolean isZip(byte[] bytes) {
    return bytes.length > 3 && bytes[0] == 'P' && bytes[1] == 'K' && bytes[2] < ' ';
  }

  // A stream of entries that is cut between two of them reads without an error.
  private static boolean hasDirectory(byte[] zip) {
    int from = Math.max(0, zip.length - (1 << 17));
    return new String(zip, from, zip.length - from, ISO_8859_1).contains("PK\5\6");
  }

  private static FlowstampException malformed(String file, String message) {
    return new FlowstampException(Kind.MALFORMED_INPUT, Location.of(file), message);
  }

  private String nameOf(String entry) {
    return file + "!" + entry;
  }

  private Stream<Flow> flows(String prefix, Descriptors descriptors) {
    return entries.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .map(entry -> Flow.parse(nameOf(entry.getKey()), entry.getValue(), descriptors));
  }

  /** The template's flow. */
  public Flow flow(Descriptors descriptors) {
    return flows(FLOW, descriptors).findFirst().orElseThrow();
  }

  /** The shared flows that come with it. */
  public Stream<Flow> sharedFlows(Descriptors descriptors) {
    return flows(SHARED, descriptors);
  }

  /** The name that Kylo's feeds know the template by. */
  public String templateName() {
    return registration.get("templateName").text();
  }

  /** Whether the template is itself a shared flow. */
  public boolean isReusable() {
    return registration.get("reusableTemplate").is(true);
  }

  /** The values that replace the flow's own. */
  public List<PropertyEntry> registered() {
    return registration.get("properties").items().stream()
        .map(entry -> new PropertyEntry(entry, Location.of(nameOf(REGISTRATION), entry.line())))
        .toList();
  }

  /** How its feeds are wired to shared flows. */
  public List<SharedLink> links() {
    return registration.get("reusableTemplateConnections").items().stream()
        .map(
            link ->
                new SharedLink(
                    link.get("feedOutputPortName").text(),
                    link.get("reusableTemplateInputPortName").text()))
        .toList();
  }

  /** The feed, if one was exported. */
  public Optional<Feed> feed() {
    return Optional.ofNullable(entries.get(FEED)).map(json -> Feed.fromJson(nameOf(FEED), json));
  }
}
