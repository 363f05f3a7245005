package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.documentation.ServiceAPI;
import org.apache.nifi.documentation.StandardServiceAPI;
import org.apache.nifi.documentation.xml.XmlDocumentationWriter;
import org.apache.nifi.processor.Processor;

/**
 * Packs NiFi 2's standard processors and UpdateAttribute as a NAR. NiFi's Maven plugin cannot: it
 * loads the processors to describe them, and Maven runs on Java 17.
 */
final class StandardNar {
  private static final String GROUP = "org.apache.nifi";
  private static final String NAME = "nifi-standard-nar";
  private static final String VERSION = NifiVersion.V2.toString();

  private StandardNar() {}

  /** Takes the folder of the processors' jars, and the NAR to write. */
  public static void main(String[] args) throws IOException, XMLStreamException {
    Path folder = Path.of(args[0]);
    Path draft = folder.resolveSibling("draft.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(draft));
        Stream<Path> jars = Files.list(folder)) {
      // NiFi's unpacker needs each folder's entry before its files.
      for (String name : List.of("", "docs/", "bundled-dependencies/")) {
        zip.putNextEntry(new ZipEntry("META-INF/" + name));
      }
      zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      zip.write(
          """
          Manifest-Version: 1.0
          Nar-Group: %1$s
          Nar-Id: %2$s
          Nar-Version: %3$s
          Nar-Dependency-Group: %1$s
          Nar-Dependency-Id: nifi-standard-shared-nar
          Nar-Dependency-Version: %3$s
          """
              .formatted(GROUP, NAME, VERSION)
              .getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("META-INF/docs/extension-manifest.xml"));
      describe(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(zip, "UTF-8"));
      for (Path jar : jars.toList()) {
        zip.putNextEntry(new ZipEntry("META-INF/bundled-dependencies/" + jar.getFileName()));
        Files.copy(jar, zip);
      }
    }
    Files.move(draft, Path.of(args[1]));
  }

  private static void describe(XMLStreamWriter xml) throws IOException, XMLStreamException {
    xml.writeStartElement("extensionManifest");
    List<String> header =
        List.of(
            "groupId", GROUP, "artifactId", NAME, "version", VERSION, "systemApiVersion", "2.0.0");
    for (int i = 0; i < header.size(); i += 2) {
      xml.writeStartElement(header.get(i));
      xml.writeCharacters(header.get(i + 1));
      xml.writeEndElement();
    }
    xml.writeStartElement("extensions");
    for (Processor processor : ServiceLoader.load(Processor.class)) {
      XmlDocumentationWriter writer = new XmlDocumentationWriter(xml);
      writer.initialize(processor);
      writer.write(processor, List.of(), services(processor));
    }
    xml.writeEndDocument();
    xml.close();
  }

  private static Map<String, ServiceAPI> services(Processor processor) {
    Map<String, ServiceAPI> services = new HashMap<>();
    for (PropertyDescriptor property : processor.getPropertyDescriptors()) {
      Class<?> api = property.getControllerServiceDefinition();
      if (api != null) {
        services.put(
            property.getName(),
            new StandardServiceAPI(
                api.getName(), GROUP, "nifi-standard-services-api-nar", VERSION));
      }
    }
    return services;
  }
}
