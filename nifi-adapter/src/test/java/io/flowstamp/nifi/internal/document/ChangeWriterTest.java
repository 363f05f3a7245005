package io.flowstamp.nifi.internal.document;

import static io.flowstamp.nifi.internal.document.Sample.stamp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChangeWriterTest {
  private static final String DEFINITION = Sample.DEFINITION.text();

  private static List<Component> components(String flow) {
    return Flow.parse("flow", flow.getBytes(UTF_8), Descriptors.none()).components();
  }

  private static Component named(String flow, String name) {
    return components(flow).stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
  }

  private static Tree json(String flow) {
    return Json.read("flow", flow.getBytes(UTF_8));
  }

  @ParameterizedTest
  @EnumSource
  void aKeyIsResolvedWithItsDescriptorAndRelationships(Sample sample) {
    String flow = sample.text();

    assertThat(
            stamp(
                flow.replace("big", "${config.k}")
                    .replace("root\"", "${config.v}\"")
                    .replace(">root<", ">${config.v}<"),
                Map.of("config.k", "large", "config.v", "base")))
        .isEqualTo(
            flow.replace("big", "large").replace("root\"", "base\"").replace(">root<", ">base<"));
  }

  @ParameterizedTest
  @EnumSource
  void aKeyMayNotBecomeAnotherOrNothing(Sample sample) {
    String flow = sample.text().replace("big", "${config.k}");

    assertThatThrownBy(() -> stamp(flow, Map.of("config.k", "Reader")))
        .hasMessageContaining("it becomes Reader");
    assertThatThrownBy(
            () -> stamp(flow, Map.of("config.k", "new", "nifi.routeonattribute.+new", "x")))
        .hasMessageContaining("it becomes new");
    assertThatThrownBy(() -> stamp(flow, Map.of("config.k", ""))).hasMessageContaining("empty");
  }

  @ParameterizedTest
  @EnumSource
  void advancedRulesStayXml(Sample sample) {
    String flow = sample.text();
    String escaped = sample == Sample.DEFINITION ? "r&amp;d/${x}" : "r&amp;amp;d/${x}";

    assertThat(stamp(flow.replace("slow", "${config.d}/${x}"), Map.of("config.d", "r&d")))
        .isEqualTo(flow.replace("slow", escaped));
  }

  @ParameterizedTest
  @EnumSource
  void aNumberMustComeOutAsOne(Sample sample) {
    String flow =
        sample
            .text()
            .replace(": 25,", ": \"${config.n}\",")
            .replaceAll(">250*<", ">\\${config.n}<");

    assertThatThrownBy(() -> stamp(flow, Map.of("config.n", "1, \"x\": 2")))
        .hasMessageContaining("expected a whole number");
  }

  @ParameterizedTest
  @EnumSource
  void rulesReachConnectionsRemoteGroupsAndStates(Sample sample) {
    String flow =
        stamp(
            sample.text(),
            Map.of(
                "nifi.connection[backlog].@back_pressure_count", "5",
                "nifi.connection[tag->in].@expiration", "1 hour",
                "nifi.remote_group[site].@url", "https://a.example/nifi,https://b.example/nifi",
                "nifi.service.csv.@enabled", "false",
                "nifi.logattribute.+Extra", "a<b"));

    assertThat(named(flow, "backlog").settings())
        .containsEntry(Setting.BACK_PRESSURE_COUNT, "5")
        .containsEntry(Setting.EXPIRATION, "0 sec");
    assertThat(named(flow, "Tag->In").settings()).containsEntry(Setting.EXPIRATION, "1 hour");
    assertThat(named(flow, "Site").settings().get(Setting.URL)).endsWith("b.example/nifi");
    assertThat(named(flow, "CSV").settings()).containsEntry(Setting.ENABLED, "false");
    assertThat(named(flow, "Audit").property("Extra").orElseThrow().value()).isEqualTo("a<b");
    assertThat(flow).doesNotContain("dev.example");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsLeftOutTakesItsConnectionsAlong(Sample sample) {
    String flow =
        stamp(
            sample.text(),
            Map.of(
                "nifi.logattribute.@present",
                "false",
                "nifi.logattribute.log_level",
                "warn",
                "nifi.group[archive].@present",
                "false"));

    assertThat(components(flow))
        .extracting(Component::name)
        .contains("Route", "Tag", "backlog")
        .doesNotContain("Audit", "Route->Audit", "Archive", "Tag->In");
    assertThatThrownBy(
            () ->
                stamp(
                    sample.text(),
                    Map.of(
                        "nifi.logattribute.@present",
                        "false",
                        "nifi.updateattribute.@present",
                        "false")))
        .hasMessageContaining("the relationship big of \"Route\" has no connection");
    assertThat(components(stamp(sample.text(), Map.of("nifi.all_processors.@present", "false"))))
        .noneMatch(it -> it.role().isProcessor() || it.role() == Role.CONNECTION);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFINITION", "SERVER"})
  void rulesSetAndAddParameters(Sample sample) {
    String flow =
        stamp(
            sample.text(),
            Map.of(
                "nifi.parameter.dir",
                "/prod",
                "nifi.parameter.unset",
                "now",
                "nifi.parameter[base].+more",
                "1"));

    assertThat(named(flow, "Main").properties())
        .extracting(Property::value)
        .containsExactly("/prod", "now");
    assertThat(named(flow, "Base").property("more").orElseThrow().value()).isEqualTo("1");
    assertThat(named(flow, "Route").group().parameters()).containsOnly("dir", "unset", "more");
  }

  @Test
  void whatRefersToANameFollowsIt() {
    String flow =
        DEFINITION
            .replaceFirst("\"Tag\"", "\"Tag \\${metadata.feedName}\"")
            .replace("\"name\": \"Base\"", "\"name\": \"${config.stage}\"");

    assertThat(stamp(flow, Map.of("config.stage", "prod")))
        .isEqualTo(DEFINITION.replace("\"Tag\"", "\"Tag users\"").replace("Base", "prod"));
    assertThatThrownBy(() -> stamp(flow, Map.of("config.stage", "Main")))
        .hasMessageContaining("it becomes Main");
  }

  @Test
  void aFeedsOwnContextBuildsOnTheResolvedName() {
    String flow =
        DEFINITION
            .replace("Main", "db-${config.stage}")
            .replace("/dev", "/${metadata.feedName}")
            .replace("\"data\"", "\"$${config.stage}\"");
    Tree out = json(stamp(flow, Map.of("config.stage", "prod")));

    assertThat(out.get("parameterContexts").fields().keySet())
        .containsExactly("users - db-prod", "Base", "users");
    assertThat(out.at("parameterContexts.users.inheritedParameterContexts", 0).render())
        .isEqualTo("users - db-prod");
    assertThat(out.at("flowContents.parameterContextName", 0).text()).isEqualTo("users");
  }

  @Test
  void aDeferredValueIsKeptWhereTheTextStaysTheSame() {
    Tree out =
        json(
            stamp(
                DEFINITION.replace("\"data\"", "\"#{config.dir}\""),
                Map.of(
                    "config.dir",
                    "/in/${metadata.feedName}",
                    "nifi.updateattribute.owner",
                    "$${config.dir}")));

    assertThat(out.at("parameterContexts.users.parameters[0].value", 0).text())
        .isEqualTo("/in/users");
  }

  @Test
  void aServiceOutsideTheFlowBecomesAnExternalOne() {
    Map<String, String> rule = Map.of("nifi.routeonattribute.reader", "Company reader");
    Tree out = json(stamp(DEFINITION, rule));
    String id = out.at("flowContents.processors[0].properties.Reader", 0).text();

    assertThat(out.get("externalControllerServices").get(id).get("name").text())
        .isEqualTo("Company reader");
    assertThatThrownBy(() -> stamp(Sample.TEMPLATE.text(), rule))
        .hasMessageContaining("only a flow definition in JSON");
  }

  @Test
  void aSecretMakesADynamicPropertySensitive() {
    Flow flow = Flow.parse("flow", DEFINITION.getBytes(UTF_8), Descriptors.none());
    TypeKnowledge hiding =
        new TypeKnowledge() {
          @Override
          public Descriptor describeAdded(Component component, String key) {
            return Descriptor.named(key);
          }

          @Override
          public Optional<Boolean> hidesDynamic(Component component) {
            return Optional.of(true);
          }
        };
    Config config =
        Config.of(
            Map.of(
                "db.password",
                "hush",
                "nifi.routeonattribute.big",
                "${db.password}",
                "nifi.routeonattribute.+new",
                "${db.password}"));
    Resolution resolution =
        Resolver.of(config).compile(flow.components(), List.of(), hiding).resolve().orThrow();
    Component route =
        named(new String(flow.splicer().splice(resolution, "").bytes(), UTF_8), "Route");

    assertThat(route.properties())
        .filteredOn(it -> it.descriptor().sensitive())
        .extracting(Property::key)
        .containsExactly("big", "new");
  }

  @Test
  void aPlaceholderInAnnotationsOfAnotherShapeIsResolvedToo() {
    String flow = DEFINITION.replace("<criteria>", "<criteria mode='${config.m}'>");

    assertThat(stamp(flow, Map.of("config.m", "fast"))).contains("<criteria mode='fast'>");
  }

  @Test
  void aServersOwnFlowTellsSecretsByTheirEncryption() {
    String flow = Sample.SERVER.text();

    assertThat(named(flow, "CSV").properties())
        .extracting(it -> it.descriptor().sensitive())
        .containsExactly(false, true);
    assertThat(stamp(flow, Map.of("nifi.monitordiskusage.threshold", "90%")))
        .isEqualTo(flow.replace("80%", "90%"));
    assertThat(stamp(flow.replace("/data", "${config.v}"), Map.of("config.v", "\"a\"\n<")))
        .isEqualTo(flow.replace("/data", "&quot;a&quot;&#10;&lt;"));
  }
}
