package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** A flow in XML. */
final class XmlSyntax extends Syntax {
  private static final Set<String> WITH_ATTRIBUTES =
      Format.words("variable position size style bendPoint");
  private static final Pattern ATTRIBUTE =
      Pattern.compile("\\s([^\\s=]++)\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");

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
    // Only flow.xml says anything in attributes.
    if (in.getAttributeCount() > 0 && WITH_ATTRIBUTES.contains(node.name)) {
      attributes(in, node);
    }
    boolean empty = in.isEmptyElement();
    String text = "";
    for (int event = in.next(); event != XMLStreamConstants.END_ELEMENT; event = in.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        node.container = true;
        String name = in.getLocalName();
        if (!isWhole() && Format.INERT.contains(name)) {
          in.skipElement();
        } else {
          Node child = folded(name, read(in, encoding));
          if (wants(name) || child.isOpen()) {
            node.add(child);
          }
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

  // Woodstox tells the place of no attribute, so the start tag is searched for it.
  private void attributes(XMLStreamReader2 in, Node element) {
    String tag = text(element.start, element.innerStart);
    for (Matcher found = ATTRIBUTE.matcher(tag); found.find(); ) {
      Node node = new Node(found.group(1), element.line, element.column);
      node.element = true;
      node.attribute = true;
      node.text = in.getAttributeValue(null, node.name);
      node.innerStart =
          element.start + tag.substring(0, found.start(2) + 1).getBytes(charset).length;
      node.innerEnd = element.start + tag.substring(0, found.end(2) - 1).getBytes(charset).length;
      node.start = node.innerStart;
      node.end = node.innerEnd;
      element.add(node);
    }
  }

  @Override
  boolean mayBearMark() {
    return Bytes.indexOf(bytes, Flow.MARK.getBytes(charset)) >= 0;
  }

  @Override
  Edit fill(Node node, String text) {
    if (node.attribute) {
      String quoted = escape(text).replace("\"", "&quot;").replace("'", "&apos;");
      return edit(
          node.innerStart, node.innerEnd, quoted.replace("\n", "&#10;").replace("\t", "&#9;"));
    }
    return node.innerStart == node.end
        ? edit(node.start, node.end, member(node.name, Tree.of(text)))
        : fillWithin(node, text);
  }

  @Override
  Edit replace(Node node, Tree value) {
    if (value.isContainer()) {
      return edit(node.start, node.end, member(node.name, value));
    }
    return value.isNothing() && !node.attribute
        ? edit(beforeSpace(node.start, 0), node.end, "")
        : fill(node, value.text());
  }

  // Commons Text would drop a control character silently, and leave a carriage return to be lost.
  @Override
  String escape(String text) {
    CharsetEncoder encoder = charset.name().startsWith("UTF-") ? null : charset.newEncoder();
    StringBuilder out = new StringBuilder(text.length() + 16);
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if (Xml.cannotHold(c)) {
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
