package io.flowstamp.nifi.internal.convert;

import io.flowstamp.nifi.internal.xml.Xml;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** An element of a template. It knows whether it was asked for, so that none is lost unnoticed. */
final class Element {
  final String name;
  final int line;
  private final List<Element> children = new ArrayList<>();
  private String text = "";
  private boolean asked;

  private Element(String name, int line) {
    this.name = name;
    this.line = line;
  }

  /** The root element. */
  static Element parse(String file, byte[] xml) {
    try {
      Element document = new Element("", 0);
      document.fill(Xml.reader(new ByteArrayInputStream(xml)));
      return document.children.get(0);
    } catch (XMLStreamException e) {
      throw Xml.malformed(file, e);
    }
  }

  private void fill(XMLStreamReader in) throws XMLStreamException {
    StringBuilder content = new StringBuilder();
    while (in.hasNext() && in.next() != XMLStreamConstants.END_ELEMENT) {
      if (in.isStartElement()) {
        Element child = new Element(in.getLocalName(), in.getLocation().getLineNumber());
        children.add(child);
        child.fill(in);
      } else if (in.isCharacters() && children.isEmpty()) {
        content.append(in.getText());
      }
    }
    text = children.isEmpty() ? content.toString() : "";
  }

  List<Element> all(String child) {
    List<Element> found = new ArrayList<>();
    for (Element element : children) {
      if (element.name.equals(child)) {
        element.asked = true;
        found.add(element);
      }
    }
    return found;
  }

  /** The first child of this name; an empty one if there is none. */
  Element one(String child) {
    List<Element> found = all(child);
    return found.isEmpty() ? new Element(child, line) : found.get(0);
  }

  String text() {
    return text;
  }

  @Nullable String text(String child) {
    List<Element> found = all(child);
    return found.isEmpty() ? null : found.get(0).text;
  }

  String text(String child, String absent) {
    String found = text(child);
    return found == null ? absent : found;
  }

  boolean is(String child, String value) {
    return text(child, "").trim().equals(value);
  }

  /** The entries of a map, by key. */
  Map<String, Element> entries(String child) {
    Map<String, Element> entries = new LinkedHashMap<>();
    one(child).all("entry").forEach(entry -> entries.put(entry.text("key", ""), entry));
    return entries;
  }

  /** Gives each element below this one that says something and was never asked for. */
  void unasked(Set<String> ignored, Consumer<Element> action) {
    for (Element child : children) {
      if (ignored.contains(child.name)) {
        continue;
      }
      if (child.asked) {
        child.unasked(ignored, action);
      } else if (!child.children.isEmpty()
          || !(child.text.isBlank() || child.text.equals("false"))) {
        action.accept(child);
      }
    }
  }
}
