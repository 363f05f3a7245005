package io.flowstamp.nifi.internal.document;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.core.util.Separators.Spacing;
import com.google.common.base.CharMatcher;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a flow's own file that people will read in a diff: each touches as few bytes as it
 * can, and what is new is laid out like the rest.
 */
public final class Revision {
  private static final Pattern FIRST_INDENT = Pattern.compile("(\\r?\\n)([ \\t]+)\\S");

  private final Flow flow;
  private final Syntax syntax;
  private final Style style;
  private final Edits edits;

  /** How the file is laid out; a file on one line has no line end. */
  private record Style(String lineEnd, String step, Spacing colon, boolean itemsOnLines) {
    static Style of(String start) {
      Matcher first = FIRST_INDENT.matcher(start);
      boolean lines = first.find();
      return new Style(
          lines ? first.group(1) : "",
          lines ? first.group(2) : "",
          start.contains("\" : ")
              ? Spacing.BOTH
              : start.contains("\": ") ? Spacing.AFTER : Spacing.NONE,
          !start.contains("[ {") && !start.contains("[ ]"));
    }
  }

  private Revision(Flow flow, Syntax syntax) {
    this.flow = flow;
    this.syntax = syntax;
    this.edits = new Edits(syntax);
    this.style = Style.of(syntax.text(0, Math.min(syntax.bytes.length, 1 << 12)));
  }

  /** Starts from the file as it is. */
  public static Revision of(Flow flow) {
    return new Revision(flow, flow.index());
  }

  /** The nodes that may be changed. */
  public Snapshot snapshot() {
    return Snapshot.of(flow.file(), syntax);
  }

  /** The new content of the file, gzipped if it was. */
  public byte[] fileBytes() {
    return new Document(flow, syntax.bytes, edits.finish(), List.of()).fileBytes();
  }

  /** Makes a value of JSON read as this one. Items of a list are told by identifier or name. */
  public void rewrite(Node node, Tree value) {
    Map<String, Tree> parts = partsOf(value, node);
    if (parts == null || node.children.stream().noneMatch(it -> parts.containsKey(keyOf(it)))) {
      if (!Json.write(node.tree()).equals(Json.write(value))) {
        edits.add(syntax.edit(node.start, node.end, json(value, marginAt(node.start))));
      }
      return;
    }

    for (Node child : node.children) {
      Tree part = parts.remove(keyOf(child));
      if (part == null) {
        edits.remove(node, child);
      } else {
        rewrite(child, part);
      }
    }
    Node last = node.children.get(node.children.size() - 1);
    String margin = marginAt(last.start);
    StringBuilder added = new StringBuilder();
    parts.forEach(
        (key, part) -> {
          String colon = style.colon().apply(':');
          added.append(',').append(syntax.indent(node));
          added
              .append(node.array ? "" : Json.write(Tree.of(key)) + colon)
              .append(json(part, margin));
        });
    if (!added.isEmpty()) {
      edits.add(syntax.edit(last.end, last.end, added.toString()));
    }
  }

  /** The parts of a value by their keys, if it can be matched with a node part by part. */
  private static @Nullable Map<String, Tree> partsOf(Tree value, Node node) {
    if (!node.container || node.array != (value.shape() == Tree.Shape.LIST)) {
      return null;
    }
    Map<String, Tree> parts = node.array ? new LinkedHashMap<>() : value.fields();
    for (Tree item : value.items()) {
      String key =
          (item.get("identifier").isNothing() ? item.get("name") : item.get("identifier")).text();
      if (key.isEmpty() || parts.put(key, item) != null) {
        return null;
      }
    }
    return parts;
  }

  private static String keyOf(Node child) {
    return !child.name.isEmpty()
        ? child.name
        : child.text(child.get("identifier").text == null ? "name" : "identifier");
  }

  private String json(Tree value, String margin) {
    if (style.lineEnd().isEmpty()) {
      return Json.write(value);
    }
    DefaultIndenter lines = new DefaultIndenter(style.step(), style.lineEnd() + margin);
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(style.colon())
                    .withArrayEmptySeparator(style.itemsOnLines() ? "" : " ")
                    .withObjectEmptySeparator(style.itemsOnLines() ? "" : " "))
            .withObjectIndenter(lines);
    return Json.write(value, style.itemsOnLines() ? printer.withArrayIndenter(lines) : printer);
  }

  /** The white space at the start of the line that holds this byte. */
  private String marginAt(int offset) {
    if (style.lineEnd().isEmpty()) {
      return "";
    }
    int start = offset;
    while (start > 0 && !syntax.text(start - syntax.unit(), start).equals("\n")) {
      start -= syntax.unit();
    }
    String line = syntax.text(start, offset);
    return line.substring(
        0, line.length() - CharMatcher.anyOf(" \t").trimLeadingFrom(line).length());
  }

  /** Gives an element of XML, or the value of an entry, another text or none. */
  public void fill(Node.Entry entry, @Nullable String text) {
    if (entry.value().isAbsent() && text != null) {
      append(entry.holder(), Tree.of(Map.of("value", text)));
    } else {
      edits.fill(entry, text);
    }
  }

  /** Takes an element of XML away, with the white space before it. */
  public void remove(Node element) {
    edits.replace(element, Tree.NULL);
  }

  /** Adds elements to one of XML, one for each field. A list stands for several of one name. */
  public void append(Node element, Tree fields) {
    String margin = marginAt(element.start);
    String inner = xml(fields, margin + style.step());
    if (inner.isEmpty()) {
      return;
    } else if (element.children.isEmpty()) {
      String whole = syntax.container(element.name, List.of(inner, style.lineEnd(), margin));
      edits.add(syntax.edit(element.start, element.end, whole));
    } else {
      int end = element.children.get(element.children.size() - 1).end;
      edits.add(syntax.edit(end, end, inner));
    }
  }

  private String xml(Tree fields, String margin) {
    StringBuilder out = new StringBuilder();
    fields.forEachField(
        (name, value) -> {
          for (Tree item : value.shape() == Tree.Shape.LIST ? value.items() : List.of(value)) {
            String inner =
                item.isContainer()
                    ? xml(item, margin + style.step()) + style.lineEnd() + margin
                    : syntax.escape(item.text());
            out.append(style.lineEnd())
                .append(margin)
                .append(syntax.container(name, List.of(inner)));
          }
        });
    return out.toString();
  }
}
