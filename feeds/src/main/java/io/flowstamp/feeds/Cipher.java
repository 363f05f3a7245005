package io.flowstamp.feeds;

import io.flowstamp.config.Config;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.encrypt.Encryptors;
import org.springframework.security.crypto.encrypt.TextEncryptor;

/** Opens {@code {cipher}} values as Spring Cloud Config, and so Kylo, does with a symmetric key. */
final class Cipher implements UnaryOperator<String> {
  private static final String KEY = "ENCRYPT_KEY";
  private static final String SPRING_CLOUD_SALT = "deadbeef";

  private final Config config;

  // Deriving the key takes a while, so it is done once, and only if a value needs it.
  private @Nullable TextEncryptor encryptor;

  Cipher(Config config) {
    this.config = config;
  }

  @Override
  @SuppressWarnings("deprecation") // Existing values were encrypted this way; nothing new is.
  public synchronized String apply(String cipherText) {
    String key = config.environment(KEY);
    if (key == null || key.isEmpty()) {
      throw new IllegalArgumentException(
          KEY + " is not set; set it to the key that encrypted the value");
    }
    encryptor = encryptor == null ? Encryptors.text(key, SPRING_CLOUD_SALT) : encryptor;
    try {
      return encryptor.decrypt(cipherText.strip());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          KEY + " does not open it: the key is another, or the value is damaged");
    }
  }
}
