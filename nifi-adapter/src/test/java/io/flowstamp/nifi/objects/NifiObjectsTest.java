package io.flowstamp.nifi.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.flowstamp.config.Config;
import io.flowstamp.metadata.Feed;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.flow.ConnectableComponent;
import org.apache.nifi.flow.ScheduledState;
import org.apache.nifi.flow.VersionedConnection;
import org.apache.nifi.flow.VersionedControllerService;
import org.apache.nifi.flow.VersionedProcessGroup;
import org.apache.nifi.flow.VersionedProcessor;
import org.apache.nifi.web.api.dto.ControllerServiceDTO;
import org.apache.nifi.web.api.dto.ProcessorConfigDTO;
import org.apache.nifi.web.api.dto.ProcessorDTO;
import org.apache.nifi.web.api.dto.PropertyDescriptorDTO;
import org.junit.jupiter.api.Test;

class NifiObjectsTest {
  private static final Feed FEED = Feed.of(Map.of("feedName", "users", "note", "${x}"));
  private static final Resolver RESOLVER =
      Resolver.of(
          Config.of(
              Map.of(
                  "nifi.service.db.login",
                  "s3cr3t",
                  "nifi.put.target_folder",
                  "/${metadata.feedName:toUpper()}",
                  "nifi.put.@enabled",
                  "false")));

  private static PropertyDescriptorDTO dto(String shown, boolean sensitive) {
    PropertyDescriptorDTO descriptor = new PropertyDescriptorDTO();
    descriptor.setDisplayName(shown);
    descriptor.setSensitive(sensitive);
    return descriptor;
  }

  @Test
  void runsBesideTheApiThatTheBuildNames() {
    assertThat(
            PropertyDescriptor.class.getProtectionDomain().getCodeSource().getLocation().toString())
        .contains("nifi-api-" + System.getProperty("nifi.api.major", "1") + ".");
  }

  @Test
  void resolvesAPropertyMapByItsDescriptors() {
    List<PropertyDescriptor> descriptors =
        List.of(
            new PropertyDescriptor.Builder()
                .name("pw")
                .displayName("Login")
                .sensitive(true)
                .build(),
            new PropertyDescriptor.Builder()
                .name("note")
                .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
                .build());
    Map<String, String> values = new HashMap<>(Map.of("note", "${metadata.note}"));

    Resolution resolution =
        NifiObjects.applyToService(RESOLVER, FEED, "a.Pool", "DB", values, descriptors);

    assertThat(values).containsOnly(entry("pw", "s3cr3t"), entry("note", "${literal('$')}{x}"));
    assertThat(resolution.changes().toString())
        .contains("pw: null -> ********")
        .doesNotContain("s3cr3t");
  }

  @Test
  void aResolverMadeForFilesStillDeliversSecretsAndNamesNoParameter() {
    Resolver forFiles =
        Resolver.of(Config.of(Map.of("config.db.password", "s3cr3t", "config.dir", "/a")))
            .with(Option.WITHHOLD_SECRETS, Option.DEFER_TO_PARAMETERS);
    Map<String, String> values =
        new HashMap<>(Map.of("Password", "${config.db.password}", "Directory", "$${config.dir}"));

    NifiObjects.applyToProcessor(forFiles, FEED, "a.Get", "Get", values, List.of());

    assertThat(values)
        .containsOnly(entry("Password", "s3cr3t"), entry("Directory", "${config.dir}"));
  }

  @Test
  void changesNothingIfAnythingIsWrong() {
    Map<String, String> values =
        new HashMap<>(Map.of("a", "${metadata.feedName}", "b", "${config.no}"));

    assertThatThrownBy(
            () -> NifiObjects.applyToProcessor(RESOLVER, FEED, "a.Get", "Get", values, List.of()))
        .hasMessageContaining("config.no");
    assertThat(values).containsEntry("a", "${metadata.feedName}");
  }

  @Test
  void resolvesAGroupAtAnyDepth() {
    VersionedProcessor processor = new VersionedProcessor();
    processor.setIdentifier("p");
    processor.setType("a.Put");
    processor.setProperties(Map.of("Target Folder", "old"));
    VersionedControllerService service = new VersionedControllerService();
    service.setIdentifier("s");
    service.setProperties(Map.of("URL", "db/${metadata.feedName}"));
    VersionedProcessGroup inner = new VersionedProcessGroup();
    inner.setIdentifier("inner");
    inner.setProcessors(Set.of(processor));
    VersionedProcessGroup top = new VersionedProcessGroup();
    top.setProcessGroups(Set.of(inner));
    top.setControllerServices(Set.of(service));

    assertThat(NifiObjects.apply(RESOLVER, FEED, top).changes()).hasSize(3);
    assertThat(processor.getProperties()).containsEntry("Target Folder", "/USERS");
    assertThat(processor.getScheduledState()).isEqualTo(ScheduledState.DISABLED);
    assertThat(service.getProperties()).containsEntry("URL", "db/users");
  }

  private static VersionedProcessor processor(String name, Map<String, String> properties) {
    VersionedProcessor processor = new VersionedProcessor();
    processor.setIdentifier(name);
    processor.setName(name);
    processor.setType("a.Step");
    processor.setProperties(properties);
    return processor;
  }

  private static VersionedConnection connection(String from, String to) {
    VersionedConnection connection = new VersionedConnection();
    connection.setIdentifier(from + to);
    connection.setSource(new ConnectableComponent());
    connection.getSource().setId(from);
    connection.getSource().setName(from);
    connection.setDestination(new ConnectableComponent());
    connection.getDestination().setId(to);
    connection.setSelectedRelationships(Set.of("success"));
    return connection;
  }

  @Test
  void resolvesNamesKeysAndConnectionsAndLeavesOutBranches() {
    VersionedProcessor get = processor("get", Map.of("${metadata.feedName}.dir", "/in"));
    get.setName("Get ${metadata.feedName}");
    VersionedProcessor put = processor("put", Map.of());
    VersionedConnection kept = connection("get", "put");
    VersionedProcessGroup top = new VersionedProcessGroup();
    top.setProcessors(Set.of(get, put, processor("log", Map.of())));
    top.setConnections(Set.of(kept, connection("get", "log")));
    Config stuck =
        Config.of(Map.of("nifi.step[log].@present", "false", "nifi.step[put].@present", "false"));
    Config rules =
        Config.of(
            Map.of(
                "nifi.step[log].@present", "false", "nifi.connection.@back_pressure_count", "5"));

    assertThatThrownBy(() -> NifiObjects.apply(Resolver.of(stuck), FEED, top))
        .hasMessageContaining("success");
    assertThat(top.getProcessors()).hasSize(3);
    assertThat(get.getName()).contains("${");

    NifiObjects.apply(Resolver.of(rules), FEED, top);

    assertThat(top.getProcessors()).containsOnly(get, put);
    assertThat(top.getConnections()).singleElement().isSameAs(kept);
    assertThat(get.getProperties()).containsOnly(entry("users.dir", "/in"));
    assertThat(kept.getSource().getName()).isEqualTo("Get users").isEqualTo(get.getName());
    assertThat(kept.getBackPressureObjectThreshold()).isEqualTo(5);
  }

  @Test
  void resolvesAProcessorDtoAndNeverSendsAMaskBack() {
    ProcessorConfigDTO config = new ProcessorConfigDTO();
    config.setProperties(Map.of("dir", "old", "pw", "********"));
    config.setDescriptors(Map.of("dir", dto("Target Folder", false), "pw", dto("Login", true)));
    ProcessorDTO processor = new ProcessorDTO();
    processor.setType("a.Put");
    processor.setConfig(config);

    assertThat(NifiDtos.apply(RESOLVER, FEED, processor).changes())
        .extracting(Change::key)
        .containsExactly("dir", "@enabled");
    assertThat(config.getProperties()).containsOnly(entry("dir", "/USERS"));
    assertThat(processor.getState()).isEqualTo("DISABLED");
  }

  @Test
  void deliversASecretToAServiceDto() {
    ControllerServiceDTO service = new ControllerServiceDTO();
    service.setName("DB");
    service.setDescriptors(Map.of("pw", dto("Login", true)));

    NifiDtos.apply(RESOLVER, null, service);

    assertThat(service.getProperties()).containsOnly(entry("pw", "s3cr3t"));
  }
}
