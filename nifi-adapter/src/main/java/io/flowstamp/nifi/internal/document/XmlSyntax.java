package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.xml.Xml;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** A flow in XML. */
final class XmlSyntax extends Syntax {
  XmlSyntax(String file, byte[] bytes, @Nullable Set<String> wanted) {
    super(file, bytes, wanted);
  }

  @Override
  Node read() {
    try {
      XMLStreamReader2 prolog = Xml.reader(new ByteArrayInputStream(bytes));
      charset = Charset.forName(prolog.getEncoding());
      prolog.close();
      if (!charset.canEncode()) {
        throw new FlowstampException(
            Kind.MALFORMED_INPUT,
            Location.of(file),
            "Java cannot write " + charset + "; save it as UTF-8");
      }
      Encoding encoding = new Encoding(bytes, charset);
      // Given bytes, Woodstox counts those of the declaration and then characters.
      int mark = Encoding.markLength(bytes, charset);
      XMLStreamReader2 in =
          Xml.reader(
              new InputStreamReader(
                  new ByteArrayInputStream(bytes, mark, bytes.length - mark),
                  charset.newDecoder()));
      Node top = Node.ABSENT;
      while (in.hasNext()) {
        top = in.next() == XMLStreamConstants.START_ELEMENT ? read(in, encoding) : top;
      }
      in.close();
      return top;
    } catch (XMLStreamException e) {
      throw Xml.malformed(file, e);
    } catch (IllegalArgumentException e) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT,
          Location.of(file),
          "it declares an encoding that Java does not know");
    }
  }

  private Node read(XMLStreamReader2 in, Encoding encoding) throws XMLStreamException {
    var from = in.getLocationInfo().getStartLocation();
    Node node = new Node(in.getLocalName(), from.getLineNumber(), from.getColumnNumber());
    node.element = true;
    node.start = encoding.toBytes(in.getLocationInfo().getStartingCharOffset());
    node.innerStart = encoding.toBytes(in.getLocationInfo().getEndingCharOffset());
    boolean empty = in.isEmptyElement();
    String text = "";
    for (int event = in.next(); event != XMLStreamConstants.END_ELEMENT; event = in.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        node.container = true;
        if (wants(in.getLocalName())) {
          node.add(folded(in.getLocalName(), read(in, encoding)));
        } else {
          in.skipElement();
        }
      } else if (!node.container
          && (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA)) {
        text = text.isEmpty() ? in.getText() : text + in.getText();
      }
    }
    node.text = node.container ? null : text;
    node.innerEnd =
        empty ? node.innerStart : encoding.toBytes(in.getLocationInfo().getStartingCharOffset());
    node.end =
        empty ? node.innerStart : encoding.toBytes(in.getLocationInfo().getEndingCharOffset());
    return node;
  }

  @Override
  Edit fill(Node.Entry entry, @Nullable String text) {
    Node value = entry.value();
    Node key = entry.holder().get("key");
    if (value.isAbsent()) {
      return edit(
          key.end,
          key.end,
          text == null ? "" : indent(entry.holder()) + member("value", Tree.of(text)));
    } else if (text == null) {
      return edit(!key.isAbsent() && key.end <= value.start ? key.end : value.start, value.end, "");
    }
    return value.innerStart == value.end
        ? edit(value.start, value.end, member(value.name, Tree.of(text)))
        : fillWithin(value, text);
  }

  // Commons Text would drop a control character silently, and leave a carriage return to be lost.
  @Override
  String escape(String text) {
    CharsetEncoder encoder = charset.name().startsWith("UTF-") ? null : charset.newEncoder();
    StringBuilder out = new StringBuilder(text.length() + 16);
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if ((c < ' ' && c != '\t' && c != '\n' && c != '\r')
          || c == 0xFFFE
          || c == 0xFFFF
          || Character.getType(c) == Character.SURROGATE) {
        throw new FlowstampException(
            Kind.UNWRITABLE_TEXT,
            "",
            String.format(
                Locale.ROOT,
                "XML cannot hold the character U+%04X; remove it, or convert the flow to JSON",
                c));
      } else if (c == '&' || c == '<' || c == '>') {
        out.append(c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;");
      } else if (c == '\r'
          || (c >= 0x7F && c <= 0x9F)
          || c == 0x2028
          || (encoder != null && !encoder.canEncode(Character.toString(c)))) {
        out.append("&#").append(c).append(';');
      } else {
        out.appendCodePoint(c);
      }
    }
    return out.toString();
  }

  @Override
  String value(Tree value) {
    StringBuilder out = new StringBuilder(escape(value.text()));
    value.forEachField((name, field) -> out.append(member(name, field)));
    return out.toString();
  }

  @Override
  String entry(String key, Tree value) {
    return member("entry", Tree.of(ImmutableMap.of("key", key, "value", value)));
  }

  @Override
  String member(String name, Tree value) {
    return container(name, List.of(value(value)));
  }

  @Override
  String container(String name, List<String> members) {
    return "<" + name + ">" + String.join("", members) + "</" + name + ">";
  }

  @Override
  Edit append(Node container, List<String> members) {
    if (container.innerStart == container.end) {
      return edit(container.start, container.end, container(container.name, members));
    }
    int end = endOfContent(container);
    String indent = indent(container);
    return edit(end, end, indent + String.join(indent, members));
  }
}
