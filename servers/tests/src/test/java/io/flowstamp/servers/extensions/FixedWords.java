package io.flowstamp.servers.extensions;

import java.time.Duration;
import java.util.List;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;

/** Says its word, and then that of any further service. */
public final class FixedWords extends AbstractControllerService implements Words {
  /** With this word it never gets enabled, and logs its password. */
  public static final String STUCK = "stuck";

  /** With this word it takes a while to be enabled, and {@link Say} longer to be validated. */
  public static final String SLOW = "slow";

  private static final PropertyDescriptor WORD = text("word").required(true).build();
  private static final PropertyDescriptor VOICE =
      text("voice").allowableValues("soft", "loud").build();
  private static final PropertyDescriptor PASSWORD = text("password").sensitive(true).build();

  private volatile String word;

  @Override
  protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
    return List.of(WORD, VOICE, PASSWORD, SERVICE);
  }

  @OnEnabled
  public void enable(ConfigurationContext context) {
    Words further = context.getProperty(SERVICE).asControllerService(Words.class);
    word = context.getProperty(WORD).getValue() + (further == null ? "" : further.word());
    dawdle(word, Duration.ofMillis(300));
    if (word.equals(STUCK)) {
      throw new IllegalStateException(
          "cannot log in with " + context.getProperty(PASSWORD).getValue());
    }
  }

  @Override
  public String word() {
    return word;
  }

  static void dawdle(String word, Duration time) {
    try {
      Thread.sleep(word.equals(SLOW) ? time.toMillis() : 0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static PropertyDescriptor.Builder text(String name) {
    return new PropertyDescriptor.Builder().name(name).addValidator(Validator.VALID);
  }
}
