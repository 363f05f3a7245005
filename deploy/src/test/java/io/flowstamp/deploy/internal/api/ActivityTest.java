package io.flowstamp.deploy.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.nifi.internal.definition.Sort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActivityTest {
  private static final String BECAUSE = "'Pool' validated against 'a-1' is invalid because ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Controller Service with ID a-1 is disabled",
        "Controller Service [Pool] Identifier [a-1] state is Enabling",
        "performing validation depends on referencing a Controller Service that is currently disabled"
      })
  void eachWayOfNifiToWaitNamesTheService(String explanation) {
    assertThat(Activity.awaitedService(BECAUSE + explanation))
        .contains(new ComponentRef(Sort.SERVICE, "a-1"));
  }

  @Test
  void aServiceThatDoesNotExistIsNotAwaited() {
    assertThat(
            Activity.awaitedService(BECAUSE + "a-1 is not a valid Controller Service Identifier"))
        .isEmpty();
  }
}
