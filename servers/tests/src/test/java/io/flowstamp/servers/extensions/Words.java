package io.flowstamp.servers.extensions;

import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;

/** A service that has something to say. NiFi 1.18.0 is assembled without any service of its own. */
public interface Words extends ControllerService {
  PropertyDescriptor SERVICE =
      new PropertyDescriptor.Builder()
          .name("words")
          .identifiesControllerService(Words.class)
          .build();

  String word();
}
