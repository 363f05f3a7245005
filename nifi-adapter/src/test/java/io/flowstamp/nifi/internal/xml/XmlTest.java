package io.flowstamp.nifi.internal.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlTest {
  @ParameterizedTest
  @CsvSource({
    "<a>hunter2, ends too early",
    "<a></hunter2>, closing tag",
    "<a>x&hunter2;</a>, entity is unknown",
    "<a>x& hunter2</a>, out of place"
  })
  void namesLineAndCauseWithoutQuoting(String xml, String cause) {
    Problem problem = failure("\n\n" + xml);
    assertThat(problem.origin() + "").isEqualTo("t.xml:3");
    assertThat(problem.message()).contains(cause).doesNotContain("hunter2");
  }

  @Test
  void namesAWrongEncoding() {
    assertThat(failure("<a>caf\u00e9 au lait</a>").message()).contains("encoding");
  }

  @Test
  void readsNoExternalEntity(@TempDir Path dir) throws IOException {
    Path file = Files.writeString(dir.resolve("entity"), "text");
    String xml = "<!DOCTYPE a [<!ENTITY e SYSTEM '" + file.toUri() + "'>]><a>&e;</a>";
    assertThat(failure(xml).message()).contains("no DTD");
  }

  @Test
  void limitsDepth() {
    assertThat(failure("<a>".repeat(201)).kind()).isEqualTo(Kind.LIMIT_EXCEEDED);
  }

  private static Problem failure(String xml) {
    XMLStreamException failure =
        catchThrowableOfType(
            XMLStreamException.class,
            () -> {
              XMLStreamReader in = Xml.reader(new ByteArrayInputStream(xml.getBytes(ISO_8859_1)));
              while (in.hasNext()) {
                in.next();
              }
            });
    return Xml.malformed("t.xml", failure).problems().get(0);
  }
}
