package io.flowstamp.deploy;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom the client trusts and what it presents; null stands for Java's defaults. */
record Tls(@Nullable TrustManagerFactory trust, @Nullable KeyManagerFactory identity) {
  Tls trusting(Path file) {
    ByteArrayInputStream in = new ByteArrayInputStream(Limits.read(file));
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), each);
      }
      if (store.size() == 0) {
        throw new KeyStoreException();
      }
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return new Tls(factory, identity);
    } catch (GeneralSecurityException | IOException e) {
      throw malformed(file, "expected X.509 certificates, as PEM or DER");
    }
  }

  Tls presenting(Path file, String password) {
    ByteArrayInputStream in = new ByteArrayInputStream(Limits.read(file));
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(in, password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)) {
          var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
          factory.init(store, password.toCharArray());
          return new Tls(trust, factory);
        }
      }
      throw malformed(file, "holds no private key");
    } catch (GeneralSecurityException | IOException e) {
      throw malformed(
          file,
          e.getCause() instanceof UnrecoverableKeyException
              ? "the password does not open this file"
              : "expected a PKCS #12 file; make one with `openssl pkcs12 -export`");
    }
  }

  SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          identity == null ? null : identity.getKeyManagers(),
          trust == null ? null : trust.getTrustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has TLS", e);
    }
  }

  private static FlowstampException malformed(Path file, String message) {
    return new FlowstampException(Kind.MALFORMED_INPUT, file.toString(), message);
  }
}
