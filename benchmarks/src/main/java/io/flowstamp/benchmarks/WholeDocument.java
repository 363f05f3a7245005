package io.flowstamp.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.commons.text.StringSubstitutor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.w3c.dom.Node;

/** Reading and compiling a flow, and stamping one feed into a whole document in memory. */
public class WholeDocument extends Timed {
  @Param({"json", "xml"})
  public String format;

  @Param("1")
  public int scale;

  private final ObjectMapper jackson = new ObjectMapper();
  private Workload workload;
  private byte[] bytes;
  private FeedTemplate.Builder builder;
  private FeedTemplate template;
  private DocumentBuilder dom;
  private Transformer writer;

  @Setup
  public void setUp() throws Exception {
    workload = new Workload(scale);
    bytes = format.equals("json") ? workload.json() : workload.xml();
    builder = FeedTemplate.builder(workload.config());
    template = compile();
    dom = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
    writer = TransformerFactory.newDefaultInstance().newTransformer();
    for (int i = 0; i < 20; i++) {
      List<Property> written =
          Flow.parse(format, template.stamp(workload.feeds[i]).bytes(), Descriptors.none())
              .components()
              .stream()
              .flatMap(c -> c.properties().stream())
              .toList();
      for (int p = 0; p < written.size(); p++) {
        String value = String.valueOf(written.get(p).value());
        Workload.requireEqual(
            p % 32 == 15
                ? "ruled " + p / 16
                : StringSubstitutor.replace(workload.values.get(p), workload.flat.get(i)),
            value);
      }
    }
  }

  @Benchmark
  public byte[] stamp() {
    return template.stamp(workload.feeds[next()]).bytes();
  }

  @Benchmark
  public byte[] copy() {
    return bytes.clone();
  }

  @Benchmark
  public FeedTemplate compile() {
    return builder.compile(format, bytes);
  }

  /** Jackson's {@code readTree}, or the JDK's DOM parser. */
  @Benchmark
  public Object parseTree() throws Exception {
    return format.equals("json")
        ? jackson.readTree(bytes)
        : dom.parse(new ByteArrayInputStream(bytes));
  }

  @Benchmark
  public byte[] treeRoundTrip() throws Exception {
    Object tree = parseTree();
    if (!(tree instanceof Node document)) {
      return jackson.writeValueAsBytes(tree);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
    writer.transform(new DOMSource(document), new StreamResult(out));
    return out.toByteArray();
  }
}
