package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowXmlConversionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /comments                                         | "All of it"
          /processors/0/position                            | {"x":10.5,"y":-20.0}
          /processors/0/style                               | {"background-color":"#fff"}
          /processors/0/scheduledState                      | "ENABLED"
          /processors/0/schedulingPeriod                    | "0 0 12 ? * MON-FRI"
          /processors/0/penaltyDuration                     | "7 sec"
          /processors/0/runDurationMillis                   | 25
          /processors/0/concurrentlySchedulableTaskCount    | 3
          /processors/0/autoTerminatedRelationships         | ["failure"]
          /processors/0/properties/sql-pre-query            | null
          /processors/0/properties/SQL select query         | "select * from ${table:replaceNull(${#{table}})}"
          /processors/0/propertyDescriptors/Database Connection Pooling Service/identifiesControllerService | true
          /controllerServices/0/properties                  | {"Password":null}
          /labels/0/label                                   | "Café"
          /labels/0/width                                   | 40.0
          /connections/0/destination                        | {"id":"in","type":"INPUT_PORT","groupId":"send","name":"In"}
          /connections/0/backPressureObjectThreshold        | 7
          /connections/0/bends                              | [{"x":1.0,"y":2.0}]
          /processGroups/0/inputPorts/0/scheduledState      | "DISABLED"
          /processGroups/0/connections/0/selectedRelationships | [""]
          /processGroups/0/remoteProcessGroups/0/communicationsTimeout | "9 sec"
          /processGroups/0/remoteProcessGroups/0/inputPorts/0/batchSize | {"count":5}
          """)
  void carriesOver(String pointer, String expected) throws IOException {
    assertThat(new ObjectMapper().readTree(convert(xml()).json()).at("/flowContents" + pointer))
        .hasToString(expected);
  }

  @Test
  void contextsInheritByName() throws IOException {
    var contexts = new ObjectMapper().readTree(convert(xml()).json()).get("parameterContexts");
    assertThat(contexts.at("/Shop/inheritedParameterContexts")).hasToString("[\"Base\"]");
    assertThat(contexts.at("/Base/parameters/0/value").asText()).isEqualTo("db");
    assertThat(contexts.get("NiFi Flow / Send variables").get("inheritedParameterContexts"))
        .hasToString("[\"Shop\",\"NiFi Flow variables\"]");
  }

  @Test
  void leavesOutAndReportsWhatOnlyTheServerCanUse() throws IOException {
    Converted converted = convert(xml());
    assertThat(converted.json()).asString(UTF_8).doesNotContain("enc{");
    assertThat(converted.problems())
        .hasSize(3)
        .asString()
        .contains("<reportingTask", "Password (flow.xml:66)", "key (flow.xml:10)")
        .doesNotContain("2c3d");
  }

  @Test
  void theServicesOfNifi0JoinTheRootGroup() throws IOException {
    String old =
        xml()
            .replace("<value>pool", "<value>s")
            .replace(
                "<controllerServices/>",
                "<controllerServices><controllerService><id>s</id><class>a.B</class></controllerService></controllerServices>");
    assertThat(
            new ObjectMapper()
                .readTree(convert(old).json())
                .at("/flowContents/controllerServices/1/type")
                .asText())
        .isEqualTo("a.B");
  }

  private static String xml() throws IOException {
    return Resources.toString(FlowXmlConversionTest.class.getResource("flow.xml"), UTF_8);
  }

  private static Converted convert(String xml) {
    return Converted.of("flow.xml", xml.getBytes(UTF_8), Descriptors.none());
  }
}
