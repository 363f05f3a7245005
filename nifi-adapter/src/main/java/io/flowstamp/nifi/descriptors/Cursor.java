package io.flowstamp.nifi.descriptors;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.internal.xml.Xml;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/**
 * Walks JSON or XML as nested, named nodes, without building them. A node is left by {@link #text},
 * by {@link #skip}, or by calling {@link #next} until it has no more children.
 */
interface Cursor {
  /** Enters the next child of the current node; or leaves that node and returns false. */
  boolean next();

  /** The name of the node just entered; empty for an element of a JSON array. */
  String name();

  /** Leaves the node just entered, and gives its text; null if it is JSON's null or no scalar. */
  @Nullable String text();

  /** Leaves the node just entered. */
  void skip();

  /** A cursor in the root node of JSON or XML; null if the content starts as neither does. */
  static @Nullable Cursor open(String file, byte[] content) {
    for (byte b : content) {
      if (b > ' ') {
        return b == '<' ? new InXml(file, content) : b == '{' ? new InJson(file, content) : null;
      }
    }
    return null;
  }

  /** A cursor in XML. */
  final class InXml implements Cursor {
    private final String file;
    private final XMLStreamReader2 xml;

    private InXml(String file, byte[] content) {
      this.file = file;
      try {
        xml = Xml.reader(new ByteArrayInputStream(content));
      } catch (XMLStreamException e) {
        throw Xml.malformed(file, e);
      }
      next();
    }

    private int event() {
      try {
        return xml.next();
      } catch (XMLStreamException e) {
        throw Xml.malformed(file, e);
      }
    }

    @Override
    public boolean next() {
      int event;
      do {
        event = event();
      } while (event != XMLStreamConstants.START_ELEMENT
          && event != XMLStreamConstants.END_ELEMENT);
      return event == XMLStreamConstants.START_ELEMENT;
    }

    @Override
    public String name() {
      return xml.getLocalName();
    }

    @Override
    public String text() {
      StringBuilder text = new StringBuilder();
      for (int event = event(); event != XMLStreamConstants.END_ELEMENT; event = event()) {
        if (event == XMLStreamConstants.START_ELEMENT) {
          skip();
        } else if (event == XMLStreamConstants.CHARACTERS) {
          text.append(xml.getText());
        }
      }
      return text.toString();
    }

    @Override
    public void skip() {
      while (next()) {
        skip();
      }
    }
  }

  /** A cursor in JSON. */
  final class InJson implements Cursor {
    private static final JsonFactory FACTORY =
        new JsonFactoryBuilder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(Limits.DOCUMENT_DEPTH).build())
            .build();

    private final String file;
    private final JsonParser json;
    private boolean inScalar;

    private InJson(String file, byte[] content) {
      this.file = file;
      try {
        json = FACTORY.createParser(content);
        json.nextToken();
      } catch (IOException e) {
        throw new FlowstampException(Kind.MALFORMED_INPUT, file, "not valid JSON");
      }
    }

    @Override
    public boolean next() {
      if (inScalar) {
        inScalar = false;
        return false;
      }
      try {
        JsonToken token = json.nextValue();
        inScalar = token.isScalarValue();
        return !token.isStructEnd();
      } catch (IOException e) {
        throw malformed();
      }
    }

    @Override
    public String name() {
      try {
        return Objects.toString(json.currentName(), "");
      } catch (IOException e) {
        throw malformed();
      }
    }

    @Override
    public @Nullable String text() {
      try {
        String text = inScalar ? json.getValueAsString() : null;
        skip();
        return text;
      } catch (IOException e) {
        throw malformed();
      }
    }

    @Override
    public void skip() {
      try {
        inScalar = false;
        json.skipChildren();
      } catch (IOException e) {
        throw malformed();
      }
    }

    private FlowstampException malformed() {
      String place = file + ":" + json.currentLocation().getLineNr();
      return json.getParsingContext().getNestingDepth() >= Limits.DOCUMENT_DEPTH
          ? new FlowstampException(
              Kind.LIMIT_EXCEEDED,
              place,
              "nested deeper than the limit of " + Limits.DOCUMENT_DEPTH + " levels of JSON")
          : new FlowstampException(Kind.MALFORMED_INPUT, place, "not valid JSON, or cut short");
    }
  }
}
