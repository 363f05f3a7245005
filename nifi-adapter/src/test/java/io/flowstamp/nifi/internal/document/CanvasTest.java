package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Canvas.Connection;
import io.flowstamp.nifi.internal.document.Canvas.Form;
import io.flowstamp.nifi.internal.document.Canvas.Point;
import io.flowstamp.nifi.internal.document.Canvas.Shape;
import io.flowstamp.nifi.internal.document.Canvas.Sheet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CanvasTest {
  private static final String JSON =
      """
      {"flowContents": {
        "labels": [{"label": "Note", "width": 90.0, "height": 30.0}],
        "processors": [{"identifier": "p", "name": "Tag", "position": {"x": -10.5, "y": 20},
                        "annotationData": "rules"}],
        "funnels": [{"identifier": "f", "position": {"x": "far"}}],
        "processGroups": [{"identifier": "g", "name": "Inner",
                           "inputPorts": [{"identifier": "i", "name": "In"}]}],
        "connections": [
          {"source": {"id": "p"}, "destination": {"id": "i"},
           "selectedRelationships": ["a", "b"], "bends": [{"x": 1, "y": 2}]},
          {"source": {"id": "p"}, "destination": {"id": "gone"}}]}}
      """;
  private static final String XML =
      """
      <template><snippet>
        <labels><label>Note</label><width>90.0</width><height>30.0</height></labels>
        <processors><id>p</id><name>Tag</name><position><x>-10.5</x><y>20</y></position>
          <config><annotationData>rules</annotationData></config></processors>
        <funnels><id>f</id><position><x>far</x></position></funnels>
        <processGroups><id>g</id><name>Inner</name>
          <contents><inputPorts><id>i</id><name>In</name></inputPorts></contents></processGroups>
        <connections><source><id>p</id></source><destination><id>i</id></destination>
          <selectedRelationships>a</selectedRelationships>
          <selectedRelationships>b</selectedRelationships>
          <bends><x>1</x><y>2</y></bends></connections>
        <connections><source><id>p</id></source><destination><id>gone</id></destination>
        </connections>
      </snippet></template>
      """;

  @ParameterizedTest
  @ValueSource(strings = {JSON, XML})
  void bothFormatsGiveOneCanvasOfTheFlowsOwnComponents(String text) {
    Flow flow = Flow.parse("flow", text.getBytes(UTF_8), Descriptors.none());
    Canvas canvas = Canvas.of(flow);
    Sheet top = canvas.sheets().get(0);
    Sheet inner = canvas.sheets().get(1);

    assertThat(top.shapes())
        .extracting(Shape::form, Shape::name, Shape::corner)
        .containsExactly(
            tuple(Form.LABEL, "Note", new Point(0, 0)),
            tuple(Form.PROCESSOR, "Tag", new Point(-10, 20)),
            tuple(Form.GROUP, "Inner", new Point(0, 0)),
            tuple(Form.FUNNEL, "", new Point(0, 0)));
    assertThat(top.shapes().get(0).size()).isEqualTo(new Point(90, 30));
    assertThat(top.shapes().get(1).processor()).isSameAs(flow.components().get(0));
    assertThat(top.shapes().get(2).group()).isSameAs(inner.group());
    assertThat(top.connections())
        .containsExactly(new Connection(1, 2, "a, b", List.of(new Point(1, 2))));
    assertThat(inner.shapes()).extracting(Shape::form).containsExactly(Form.INPUT_PORT);
    assertThat(canvas.annotations()).isEqualTo(Map.of("p", "rules"));
  }
}
