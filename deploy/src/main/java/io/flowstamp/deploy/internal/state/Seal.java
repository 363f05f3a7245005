package io.flowstamp.deploy.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Tells whether a secret is the one deployed last time, which NiFi never reveals. A plain digest
 * would let anyone who sees it test guesses, so a seal also takes a random key. That is kept in a
 * parameter context which no group uses: it has its own access policy, and is in no export.
 */
public final class Seal {
  /** The name of the context that holds the key. */
  public static final String CONTEXT = "flowstamp-key";

  /** The keys of releases before 0.3.0 lack this parameter, and their seals name no key. */
  private static final String FORMAT = "format";

  private static final int ROUNDS = 10_000;

  /**
   * Stretching is slow by design, and a run reads the server anew for each wave. A digest of the
   * key and the secret finds the result, so neither outlives its run here.
   */
  private static final Map<HashCode, String> STRETCHED =
      CacheBuilder.newBuilder().maximumSize(100_000).<HashCode, String>build().asMap();

  private final String key;
  private final boolean stored;
  private final boolean older;

  private Seal(String key, boolean stored, boolean older) {
    this.older = older;
    this.key = key;
    this.stored = stored;
  }

  /** The seal with the key among these contexts, or else with a new one. */
  static Seal among(Map<String, Context> contexts) {
    Context holder = contexts.get(CONTEXT);
    if (holder == null) {
      byte[] random = new byte[32];
      new SecureRandom().nextBytes(random);
      return new Seal(HexFormat.of().formatHex(random), false, false);
    }
    Parameter key = holder.parameters().get("key");
    return new Seal(
        key == null ? "" : Strings.nullToEmpty(key.value()),
        true,
        !holder.parameters().containsKey(FORMAT));
  }

  /** Whether the server has the key. Nothing that is sealed may be sent before it has. */
  public boolean isStored() {
    return stored;
  }

  /** Tells its key from any other, and nothing of it. */
  public String fingerprint() {
    return Digests.brief(key);
  }

  /** Whether it has made the seals that name this fingerprint, or none. */
  public boolean made(String fingerprint) {
    return fingerprint.isEmpty() ? older : fingerprint.equals(fingerprint());
  }

  /** The context that stores the key. */
  public Context context() {
    return new Context(
        CONTEXT,
        "Lets Flowstamp tell whether a secret has changed. Keep it from other users.",
        List.of(),
        Map.of(
            "key",
            new Parameter("key", key, false, "", null),
            FORMAT,
            new Parameter(FORMAT, "3", false, "", null)));
  }

  /**
   * The seal of a secret; it differs from place to place, so that equal secrets do not show.
   *
   * @throws FlowstampException if the key on the server was spoilt
   */
  public String of(String place, String secret) {
    return Digests.of(stretched(secret) + place);
  }

  /** Does the slow part of sealing these on all cores. */
  public void prepare(Stream<String> secrets) {
    secrets.distinct().toList().parallelStream().forEach(this::stretched);
  }

  private String stretched(String secret) {
    HashCode both = Hashing.sha256().hashUnencodedChars(key + "\n" + secret);
    String known = STRETCHED.get(both);
    if (known == null) {
      known = stretch(secret);
      STRETCHED.put(both, known);
    }
    return known;
  }

  private String stretch(String secret) {
    if (!key.matches("\\p{XDigit}{64}")) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          Context.label(CONTEXT),
          "its key was edited; delete the context, and the next run makes a new one");
    }
    PBEKeySpec input = new PBEKeySpec(secret.toCharArray(), key.getBytes(UTF_8), ROUNDS, 256);
    try {
      SecretKeyFactory pbkdf2 = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
      return HexFormat.of().formatHex(pbkdf2.generateSecret(input).getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has PBKDF2", e);
    }
  }
}
