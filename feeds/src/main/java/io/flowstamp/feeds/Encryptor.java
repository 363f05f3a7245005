package io.flowstamp.feeds;

import com.google.common.base.Suppliers;
import io.flowstamp.config.Config;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.security.crypto.encrypt.Encryptors;
import org.springframework.security.crypto.encrypt.TextEncryptor;

/**
 * Makes and opens {@code {cipher}} values as Spring Cloud Config, and so Kylo, does with the
 * symmetric key in {@code ENCRYPT_KEY}. Thread-safe.
 */
public final class Encryptor {
  private static final String KEY = "ENCRYPT_KEY";
  private static final String SPRING_CLOUD_SALT = "deadbeef";

  // Deriving the key takes a while, so it is done once, and only if a value needs it.
  private final Supplier<TextEncryptor> cipher;
  private final boolean hasKey;

  @SuppressWarnings("deprecation") // It is the one form that Spring Cloud Config and Kylo read.
  private Encryptor(String key) {
    this.hasKey = !key.isEmpty();
    this.cipher = Suppliers.memoize(() -> Encryptors.text(key, SPRING_CLOUD_SALT));
  }

  /** An encryptor with the key in the environment of a configuration. */
  public static Encryptor of(Config config) {
    return new Encryptor(Objects.toString(config.environment(KEY), ""));
  }

  /**
   * The {@code {cipher}} value for a secret; another each time.
   *
   * @throws FlowstampException if there is no key
   */
  public String encrypt(String secret) {
    if (!hasKey) {
      String message = KEY + " is not set; set it to the key that is to open the value";
      throw new FlowstampException(Kind.UNDECRYPTABLE, "", message);
    }
    return "{cipher}" + cipher.get().encrypt(secret);
  }

  String decrypt(String cipherText) {
    if (!hasKey) {
      throw new IllegalArgumentException(
          KEY + " is not set; set it to the key that encrypted the value");
    }
    try {
      return cipher.get().decrypt(cipherText.strip());
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          KEY + " does not open it: the key is another, or the value is damaged");
    }
  }
}
