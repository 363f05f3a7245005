package io.flowstamp.nifi.objects;

import static java.util.Objects.requireNonNullElse;

import io.flowstamp.flow.Component.Role;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.ObjectFlow;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import org.apache.nifi.web.api.dto.ControllerServiceDTO;
import org.apache.nifi.web.api.dto.ProcessorConfigDTO;
import org.apache.nifi.web.api.dto.ProcessorDTO;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the objects of NiFi's REST API in place, as {@link NifiObjects} does; needs {@code
 * nifi-client-dto}. A secret that the server masked is taken out of the properties, since sending
 * the mask back would overwrite the secret with it.
 */
public final class NifiDtos {
  private NifiDtos() {}

  /** Resolves a processor's properties and settings. */
  public static Resolution apply(Resolver resolver, @Nullable Feed feed, ProcessorDTO processor) {
    ProcessorConfigDTO config = requireNonNullElse(processor.getConfig(), new ProcessorConfigDTO());
    processor.setConfig(config);
    return ObjectFlow.apply(
        processor, Role.PROCESSOR, it -> NifiObjects.resolve(resolver, feed, it));
  }

  /** Resolves a controller service's properties and settings. */
  public static Resolution apply(
      Resolver resolver, @Nullable Feed feed, ControllerServiceDTO service) {
    return ObjectFlow.apply(service, Role.SERVICE, it -> NifiObjects.resolve(resolver, feed, it));
  }
}
