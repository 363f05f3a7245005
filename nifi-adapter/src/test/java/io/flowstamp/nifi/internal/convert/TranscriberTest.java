package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranscriberTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static String orders;

  @BeforeAll
  static void read() throws IOException {
    orders = Resources.toString(TranscriberTest.class.getResource("orders.xml"), UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /name                                             | "Orders"
          /controllerServices/0/scheduledState              | "DISABLED"
          /controllerServices/0/properties                  | {"Password":null}
          /processors/0/scheduledState                      | "ENABLED"
          /processors/0/schedulingPeriod                    | "0 0 12 ? * MON-FRI"
          /processors/0/position                            | {"x":10.5,"y":-20.0}
          /processors/0/retryCount                          | 3
          /processors/0/autoTerminatedRelationships         | ["failure"]
          /processors/0/retriedRelationships                | ["failure"]
          /processors/0/properties/SQL select query         | "select ${metadata.columns} where a < 1"
          /processors/0/propertyDescriptors/Database Connection Pooling Service/identifiesControllerService | true
          /labels/0/label                                   | "Café"
          /labels/0/style                                   | {"font-size":"18px"}
          /funnels/0/identifier                             | "funnel"
          /connections/0/destination                        | {"id":"in","type":"INPUT_PORT","groupId":"send","name":"In"}
          /connections/0/backPressureObjectThreshold        | 7
          /connections/0/backPressureDataSizeThreshold      | "2 MB"
          /connections/0/flowFileExpiration                 | "1 min"
          /connections/0/partitioningAttribute              | "shop"
          /connections/0/prioritizers                       | ["second.First","first.Second"]
          /connections/0/bends                              | [{"x":1.0,"y":2.0}]
          /connections/0/zIndex                             | 4
          /processGroups/0/flowFileConcurrency              | "SINGLE_FLOWFILE_PER_NODE"
          /processGroups/0/parameterContextName             | "Orders / Send variables"
          /processGroups/0/inputPorts/0/scheduledState      | "ENABLED"
          /processGroups/0/outputPorts/0/scheduledState     | "DISABLED"
          /processGroups/0/processors/0/scheduledState      | "DISABLED"
          /processGroups/0/processors/0/schedulingStrategy  | "TIMER_DRIVEN"
          /processGroups/0/processors/0/executionNode       | "PRIMARY"
          /processGroups/0/processors/0/annotationData      | "<value>${desk:replaceNull(${#{desk}})}</value>"
          /processGroups/0/processors/0/propertyDescriptors | {"token":{"name":"token","displayName":"token","identifiesControllerService":false}}
          /processGroups/0/connections/0/destination/name   | "Far"
          /processGroups/0/remoteProcessGroups/0/targetUris | "http://127.0.0.1:1/nifi"
          /processGroups/0/remoteProcessGroups/0/inputPorts/0/targetId  | "far"
          /processGroups/0/remoteProcessGroups/0/inputPorts/0/batchSize | {"count":5}
          """)
  void carriesOver(String pointer, String expected) throws IOException {
    assertThat(tree(convert(orders)).at("/flowContents" + pointer)).hasToString(expected);
  }

  @Test
  void losesNothingAndGivesTheSameBytes() {
    assertThat(convert(orders).problems()).isEmpty();
    assertThat(convert(orders).json()).isEqualTo(convert(orders).json());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2-6 *             | 2-6 2030      | INVALID_SCHEDULE | Orders / ExecuteSQL "Query"
          PRIMARY_NODE_ONLY | EVENT_DRIVEN  | NOT_CARRIED_OVER | no event-driven scheduling
          <source><id>query | <source><id>x | NOT_CARRIED_OVER | connection's source is not in the file
          <retryCount>3</retryCount> | <lossTolerant>true</lossTolerant> | NOT_CARRIED_OVER | <lossTolerant>
          """)
  void namesWhatIsLost(String from, String to, Kind kind, String text) {
    assertThat(convert(orders.replace(from, to)).problems())
        .singleElement()
        .matches(problem -> problem.kind() == kind)
        .asString()
        .contains("orders.xml", text);
  }

  @Test
  void listsAnOutsideServiceIfItsNameIsKnown() throws IOException {
    String descriptors =
        """
        <descriptors><entry><key>Database Connection Pooling Service</key><value>
          <identifiesControllerService>a.Pool</identifiesControllerService>
          <allowableValues><value>known</value><displayName>Warehouse</displayName></allowableValues>
        </value></entry></descriptors><retryCount>""";
    String xml = orders.replace("<retryCount>", descriptors);
    Converted known = convert(xml.replace("<value>pool", "<value>known"));
    assertThat(tree(known).at("/externalControllerServices/known/name").asText())
        .isEqualTo("Warehouse");
    assertThat(known.problems()).isEmpty();
    assertThat(convert(xml.replace("<value>pool", "<value>other")).problems())
        .singleElement()
        .asString()
        .contains("neither holds nor names");
  }

  @Test
  void followsTheTargetsDescriptors() throws IOException {
    String manifest =
        """
        {"bundles": [{"group": "org.apache.nifi", "artifact": "dbcp", "version": "1.18.0",
          "componentManifest": {"controllerServices": [{
            "type": "org.apache.nifi.dbcp.DBCPConnectionPool", "propertyDescriptors":
              {"Password": {"name": "Password", "displayName": "Pass", "sensitive": true}}}]}}]}
        """;
    Descriptors nifi1 = Descriptors.parse("manifest", manifest.getBytes(UTF_8));
    JsonNode top = tree(Converted.of("t", orders.getBytes(UTF_8), nifi1)).get("flowContents");
    assertThat(top.at("/processors/0/schedulingPeriod").asText()).isEqualTo("0 0 12 ? * 2-6 *");
    assertThat(top.at("/controllerServices/0/bundle/artifact").asText()).isEqualTo("dbcp");
    assertThat(top.at("/controllerServices/0/propertyDescriptors/Password").toString())
        .contains("\"Pass\"", "\"sensitive\":true");
  }

  @Test
  void namesTheLinesOfWhatIsMalformed() {
    assertThat(convert(orders.replace("10.5", "ten").replace("<id>funnel</id>", "")).problems())
        .filteredOn(problem -> problem.kind() == Kind.MALFORMED_INPUT)
        .allMatch(Problem::isError)
        .asString()
        .contains("orders.xml:14", "<x> must hold a number", "has no <id>");
  }

  @Test
  void aProblemNamesTheLineOfTheTemplate() {
    String xml = orders.replace("${metadata.columns}", "${now():format('S')}");
    long line = xml.substring(0, xml.indexOf("now()")).lines().count();
    assertThat(convert(xml).problems().get(0).origin()).hasToString("orders.xml:" + line);
  }

  private static Converted convert(String xml) {
    return Converted.of("orders.xml", xml.getBytes(UTF_8), Descriptors.none());
  }

  private static JsonNode tree(Converted conversion) throws IOException {
    return JSON.readTree(conversion.json());
  }
}
