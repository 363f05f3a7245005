package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a secret is the one deployed last time, which NiFi never reveals. A plain digest
 * would let anyone who sees it test guesses, so a seal also takes a random key. That is kept in a
 * parameter context which no group uses: it has its own access policy, and is in no export.
 */
final class Seal {
  private static final String CONTEXT = "flowstamp-key";
  private static final int ROUNDS = 10_000;

  private final ServerContexts contexts;
  private final Map<String, String> stretched = new HashMap<>();
  private @Nullable String key;
  private boolean unsaved;

  Seal(ServerContexts contexts) {
    this.contexts = contexts;
  }

  /** The seal of a secret; it differs from place to place, so that equal secrets do not show. */
  String of(String place, String secret) {
    return Mark.digest(stretched.computeIfAbsent(secret, this::stretch) + place);
  }

  /** Stores a key that this run had to make. Comes before anything sealed with it is sent. */
  void save() {
    if (unsaved && key != null) {
      contexts.create(
          CONTEXT,
          "Lets Flowstamp tell whether a secret has changed. Keep it from other users.",
          List.of(Json.object().put("name", "key").put("value", key).put("sensitive", false)),
          List.of());
      unsaved = false;
    }
  }

  private String stretch(String secret) {
    PBEKeySpec input = new PBEKeySpec(secret.toCharArray(), key().getBytes(UTF_8), ROUNDS, 256);
    try {
      SecretKeyFactory pbkdf2 = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
      return HexFormat.of().formatHex(pbkdf2.generateSecret(input).getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has PBKDF2", e);
    }
  }

  private String key() {
    if (key == null) {
      Optional<JsonNode> stored = contexts.find(CONTEXT);
      unsaved = stored.isEmpty();
      key = stored.map(Seal::keyIn).orElseGet(Seal::newKey);
    }
    return key;
  }

  private static String keyIn(JsonNode context) {
    String stored = context.at("/component/parameters/0/parameter/value").asText("");
    if (!stored.matches("\\p{XDigit}{64}")) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "parameter context \"" + CONTEXT + "\"",
          "its key was edited; delete the context, and the next run makes a new one");
    }
    return stored;
  }

  private static String newKey() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
