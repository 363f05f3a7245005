package io.flowstamp.nar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayeredConfigServiceTest {
  @TempDir Path folder;

  @Test
  void layersFilesAndProfilesInTheirOrder() throws Exception {
    try (Setup setup = new Setup(SetConfigAttributes.class, folder)) {
      Path low = setup.write("z.properties", "a=low\nb=low\nc=low");
      setup.write("z-prod.properties", "a=prod\nb=prod\nc=prod");
      setup.write("z-eu.properties", "b=eu\nc=eu");
      Path high = setup.write("my site.yml", "c: high");
      setup.runner.setProperty(
          setup.service,
          LayeredConfigService.FILES,
          low + ", " + high + ", " + setup.write("secrets/d", "mounted").getParent());
      setup.runner.setProperty(setup.service, LayeredConfigService.PROFILES, "prod, eu");
      setup.enabled();

      assertThat(setup.service.config().entries())
          .map(entry -> entry.key() + "=" + entry.rawValue())
          .containsExactly("a=prod", "b=eu", "c=high", "d=mounted");
    }
  }

  @Test
  void doesNotEnableWithoutAGoodState() throws Exception {
    try (Setup setup = new Setup(SetConfigAttributes.class, folder)) {
      setup.runner.setProperty(setup.service, LayeredConfigService.PROFILES, "prdo");

      assertThatThrownBy(setup::enabled).hasMessageContaining("application-prdo.properties");
    }
  }

  @Test
  void leavesNoThreadBehind() throws Exception {
    try (Setup setup = new Setup(SetConfigAttributes.class, folder)) {
      setup.enabled();
      assertThat(isRefreshing()).isTrue();
      setup.runner.disableControllerService(setup.service);

      await().until(() -> !isRefreshing());
    }
  }

  private static boolean isRefreshing() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("Flowstamp"));
  }
}
