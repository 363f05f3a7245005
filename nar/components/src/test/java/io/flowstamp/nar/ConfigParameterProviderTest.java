package io.flowstamp.nar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.problem.FlowstampException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.nifi.parameter.ParameterGroup;
import org.apache.nifi.util.MockComponentLog;
import org.apache.nifi.util.MockConfigurationContext;
import org.apache.nifi.util.MockParameterProviderInitializationContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigParameterProviderTest {
  @TempDir Path folder;

  private List<ParameterGroup> fetch(String more, String keys) throws Exception {
    try (Setup setup = new Setup(SetConfigAttributes.class, folder)) {
      setup.write("application.properties.override", more);
      ConfigParameterProvider provider = new ConfigParameterProvider();
      provider.initialize(
          new MockParameterProviderInitializationContext(
              "id", "name", new MockComponentLog("id", provider)));
      return provider.fetchParameters(
          new MockConfigurationContext(
              Map.of(SharedProperties.SERVICE, "config", SharedProperties.KEYS, keys),
              setup.enabled().getProcessContext().getControllerServiceLookup()));
    }
  }

  private static List<String> parameters(ParameterGroup group) {
    return group.getParameters().stream()
        .map(it -> it.getDescriptor().getName() + "=" + it.getValue())
        .toList();
  }

  @Test
  void servesSecretsSensitiveAndApart() throws Exception {
    List<ParameterGroup> groups = fetch("config.day=$nifi{now()}\nconfig.ftp.password=", ".*");

    assertThat(groups)
        .map(ParameterGroup::getGroupName)
        .containsExactly("Flowstamp", "Flowstamp secrets");
    assertThat(parameters(groups.get(0)))
        .containsExactly(
            "config.root=/data", "config.users.input-dir=/data/in/users", "config.day=${now()}");
    assertThat(groups.get(0).getParameters()).noneMatch(it -> it.getDescriptor().isSensitive());
    assertThat(parameters(groups.get(1)))
        .containsExactly(
            "config.db.password=hunter2-named",
            "config.db.url=jdbc:x?password=hunter2-named",
            "config.vault=hunter2-cipher",
            "config.pin=hunter2-listed",
            "config.ftp.password=");
    assertThat(groups.get(1).getParameters()).allMatch(it -> it.getDescriptor().isSensitive());
  }

  @Test
  void failsOnKeysWithoutAValueUnlessTheyAreNotWanted() throws Exception {
    String broken = "config.a=${config.rot}\nconfig.b={cipher}00";

    assertThatThrownBy(() -> fetch(broken, ".*"))
        .isInstanceOf(FlowstampException.class)
        .hasMessageContainingAll(
            "config.a", "did you mean config.root", "config.b", "undecryptable")
        .hasMessageNotContaining(Setup.SECRET);
    assertThat(parameters(fetch(broken, "config.root").get(0)))
        .containsExactly("config.root=/data");
  }
}
