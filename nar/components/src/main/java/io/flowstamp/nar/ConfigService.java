package io.flowstamp.nar;

import io.flowstamp.config.Config;
import org.apache.nifi.controller.ControllerService;

/** Where the other components get their configuration. */
public interface ConfigService extends ControllerService {
  /** The configuration in force: the same instance until it changes. */
  Config config();
}
