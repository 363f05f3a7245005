package io.flowstamp.nifi.internal.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;

/**
 * XML readers that read no DTD and no external entity. A document type declaration is passed over,
 * so a reference to one of its entities is an error. Each piece of text between two tags comes as
 * one event, and every fault comes from {@code next()}.
 */
public final class Xml {

  // Woodstox's own messages quote the document, which may hold a secret.
  private static final String[][] CAUSES = {
    {"unexpected eof", "the file ends too early"},
    {"unexpected end of input", "the file ends too early"},
    {"undeclared general entity", "an entity is unknown (no DTD is read); write & as &amp;"},
    {"unexpected close tag", "a closing tag does not match its opening tag"},
    {"illegal character", "it holds a character that XML does not allow"},
    {"illegal to have multiple roots", "there is a second root element"},
    {
      "unexpected character", "a character is out of place; in text, write & as &amp; and < as &lt;"
    },
    {
      "unexpected character '<'",
      "a < is out of place, as in the markers of an unfinished merge; in text, write < as &lt;"
    },
  };

  /** Loaded at the first XML, which most runs never meet. */
  private static final class Woodstox {
    static final WstxInputFactory FACTORY = new WstxInputFactory();

    static {
      FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
      FACTORY.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
      FACTORY.setProperty(XMLInputFactory.IS_COALESCING, true);
      FACTORY.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
      FACTORY.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, Limits.DOCUMENT_DEPTH);
    }
  }

  private Xml() {}

  /** A reader of text that is already decoded. */
  public static XMLStreamReader2 reader(Reader text) throws XMLStreamException {
    return (XMLStreamReader2) Woodstox.FACTORY.createXMLStreamReader(text);
  }

  /** A reader of bytes, in the encoding that they declare. */
  public static XMLStreamReader2 reader(InputStream bytes) throws XMLStreamException {
    return (XMLStreamReader2) Woodstox.FACTORY.createXMLStreamReader(bytes);
  }

  /**
   * What a document starts with, past white space and what UTF-16 and byte order marks add; or -1.
   */
  public static int firstCharacter(byte[] document) {
    for (byte b : document) {
      if (b > ' ') {
        return b;
      }
    }
    return -1;
  }

  /**
   * The root element as an object of its children; one whose name is taken gets a number after it.
   */
  public static Tree read(String file, byte[] document) {
    try {
      return children(reader(new ByteArrayInputStream(document)))
          .fields()
          .values()
          .iterator()
          .next();
    } catch (XMLStreamException e) {
      throw malformed(file, e);
    }
  }

  private static Tree children(XMLStreamReader2 in) throws XMLStreamException {
    Map<String, Tree> fields = new LinkedHashMap<>();
    String text = "";
    while (in.hasNext() && in.next() != XMLStreamReader2.END_ELEMENT) {
      if (in.isStartElement()) {
        String name = in.getLocalName();
        fields.put(fields.containsKey(name) ? name + " " + fields.size() : name, children(in));
      } else if (in.isCharacters() && fields.isEmpty()) {
        text += in.getText();
      }
    }
    return fields.isEmpty() ? Tree.scalar(Tree.Shape.TEXT, text, 0) : Tree.object(fields, 0);
  }

  /** Reports a reader's failure by line and cause, without quoting the document. */
  public static FlowstampException malformed(String file, XMLStreamException failure) {
    var at = failure.getLocation();
    Location place = Location.of(file, at == null ? 0 : Math.max(0, at.getLineNumber()));
    String message = String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
    if (message.startsWith("maximum element depth")) {
      return new FlowstampException(
          Kind.LIMIT_EXCEEDED,
          place,
          "nested deeper than the limit of " + Limits.DOCUMENT_DEPTH + " levels of XML");
    }
    String cause =
        failure.getCause() instanceof IOException
            ? "its bytes are not in the encoding that it declares"
            : "its markup is broken";
    for (String[] known : CAUSES) {
      if (message.startsWith(known[0])) {
        cause = known[1];
      }
    }
    return new FlowstampException(Kind.MALFORMED_INPUT, place, "not well-formed XML: " + cause);
  }

  /** Whether no XML document can hold this code point, not even as a reference. */
  public static boolean cannotHold(int c) {
    return (c < ' ' && c != '\t' && c != '\n' && c != '\r')
        || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)
        || c == 0xFFFE
        || c == 0xFFFF;
  }
}
