package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.Lists;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A flow in JSON. */
final class JsonSyntax extends Syntax {
  // Their keys are the user's, so all their members are kept.
  private static final Set<String> MAPS =
      Set.of(
          "properties",
          "propertyDescriptors",
          "variables",
          "parameterContexts",
          "externalControllerServices");

  private @Nullable Encoding encoding;
  private int unit;

  JsonSyntax(String file, byte[] bytes, @Nullable Set<String> wanted) {
    super(file, bytes, wanted);
  }

  @Override
  Node read() {
    try (JsonParser parser = Json.FACTORY.createParser(bytes)) {
      boolean object = parser.nextToken() == JsonToken.START_OBJECT;
      // Jackson counts bytes only in UTF-8, and does not say which other encoding it found.
      boolean wide = parser.currentTokenLocation().getByteOffset() < 0;
      charset = !wide ? UTF_8 : bytes[0] == 0 || bytes[0] == (byte) 0xFE ? UTF_16BE : UTF_16LE;
      encoding = wide ? new Encoding(bytes, charset) : null;
      unit = unit();
      if (!object
          || (wide && new String(bytes, 0, Math.min(8, bytes.length), charset).indexOf(0) >= 0)) {
        throw new FlowstampException(Kind.MALFORMED_INPUT, Location.of(file), Flow.EXPECTED);
      }
      Node root = read("", parser, false, true);
      Json.expectEnd(file, parser);
      return root;
    } catch (IOException e) {
      throw Json.malformed(file, e);
    }
  }

  private Node read(String name, JsonParser parser, boolean map, boolean located)
      throws IOException {
    JsonLocation from = located ? parser.currentTokenLocation() : null;
    Node node =
        from == null ? new Node(name, 0, 0) : new Node(name, from.getLineNr(), from.getColumnNr());
    node.start = from == null ? 0 : offset(from);
    JsonToken token = parser.currentToken();
    node.container = token.isStructStart();
    node.array = token == JsonToken.START_ARRAY;
    if (node.array) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        node.add(folded(name, read("", parser, false, located)));
      }
    } else if (node.container) {
      members(node, parser, map, located);
    } else if (token != JsonToken.VALUE_NULL) {
      node.text = parser.getText();
    }
    if (located) {
      boolean enclosed = node.container || token == JsonToken.VALUE_STRING;
      node.end =
          enclosed ? offset(parser.currentLocation()) : node.start + parser.getTextLength() * unit;
      node.innerStart = node.start + (enclosed ? unit : 0);
      node.innerEnd = node.end - (enclosed ? unit : 0);
    }
    return node;
  }

  private void members(Node node, JsonParser parser, boolean map, boolean located)
      throws IOException {
    boolean keyed = map && node.name.equals("parameterContexts");
    // Descriptors are most of a flow, and never edited.
    boolean described = map && !isWhole() && node.name.equals("propertyDescriptors");
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      int keyStart = keyed ? offset(parser.currentTokenLocation()) : 0;
      JsonToken token = parser.nextToken();
      if (map || (wants(key) && (located || !key.equals("name")))) {
        Node child =
            read(
                key,
                parser,
                !map && token == JsonToken.START_OBJECT && MAPS.contains(key),
                located && !described);
        child.keyStart = keyStart;
        if (located && !map && !isWhole()) {
          Shapes.check(file, child);
        }
        node.add(child);
      } else {
        parser.skipChildren();
      }
    }
  }

  private int offset(JsonLocation location) {
    return encoding == null
        ? (int) location.getByteOffset()
        : encoding.toBytes(location.getCharOffset());
  }

  @Override
  Edit fill(Node.Entry entry, @Nullable String text) {
    Node value = entry.value();
    return text != null && value.text != null && value.innerStart > value.start
        ? fillWithin(value, text)
        : edit(value.start, value.end, value(Tree.of(text)));
  }

  @Override
  String escape(String text) {
    StringBuilder out = new StringBuilder(text.length() + 16);
    JsonStringEncoder.getInstance().quoteAsString(text, out);
    // Half a surrogate pair has no bytes in any encoding.
    for (int i = 0; i < out.length(); i += Character.charCount(out.codePointAt(i))) {
      if (Character.getType(out.codePointAt(i)) == Character.SURROGATE) {
        out.replace(i, i + 1, "\\u" + Integer.toHexString(out.charAt(i)));
      }
    }
    return out.toString();
  }

  @Override
  String value(Tree value) {
    List<String> parts = new ArrayList<>(Lists.transform(value.items(), this::value));
    value.forEachField((name, field) -> parts.add(member(name, field)));
    return switch (value.shape()) {
      case ABSENT, NULL -> "null";
      case BARE -> value.text();
      case TEXT -> '"' + escape(value.text()) + '"';
      case LIST -> parts.isEmpty() ? "[ ]" : "[ " + String.join(", ", parts) + " ]";
      case OBJECT -> object(parts);
    };
  }

  @Override
  String entry(String key, Tree value) {
    return member(key, value);
  }

  @Override
  String member(String name, Tree value) {
    return '"' + escape(name) + "\" : " + value(value);
  }

  @Override
  String container(String name, List<String> members) {
    return member(name, Syntax.raw(object(members)));
  }

  private static String object(List<String> members) {
    return "{ " + String.join(", ", members) + " }";
  }

  @Override
  Edit append(Node container, List<String> members) {
    if (!container.container) {
      return edit(container.start, container.end, object(members));
    }
    int end = endOfContent(container);
    String indent = indent(container);
    return edit(
        end,
        end,
        (end > container.innerStart ? "," : "") + indent + String.join("," + indent, members));
  }
}
