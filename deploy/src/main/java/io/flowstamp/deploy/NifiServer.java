package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a NiFi server is, and how to log in. Immutable; nothing is sent before a deployment. TLS is
 * always verified, and redirects are never followed.
 *
 * <pre>{@code
 * NifiServer.at("https://localhost:8443").trusting(Path.of("ca.pem")).token(token)
 * }</pre>
 */
public final class NifiServer {
  private final URI url;
  private final Tls tls;
  private final @Nullable Function<Rest, String> login;
  private final Duration timeout;

  private NifiServer(URI url, Tls tls, @Nullable Function<Rest, String> login, Duration timeout) {
    this.url = url;
    this.tls = tls;
    this.login = login;
    this.timeout = timeout;
  }

  /**
   * The server at this address, which may end in {@code /nifi} or {@code /nifi-api}.
   *
   * @throws FlowstampException if it is no HTTP or HTTPS address, or holds a login
   */
  public static NifiServer at(String url) {
    // The messages leave the address out, since it may hold a password.
    String form = "the address must look like https://host:8443, with no login or query in it";
    try {
      URI uri = new URI(url.strip().replaceFirst("(?<!/)(/nifi(-api)?)?/*(#.*)?$", ""));
      if (!String.valueOf(uri.getScheme()).matches("https?")
          || uri.getHost() == null
          || uri.getPort() > 0xFFFF
          || uri.getUserInfo() != null
          || uri.getQuery() != null) {
        throw new FlowstampException(Kind.MALFORMED_INPUT, "--url", form);
      }
      return new NifiServer(uri, new Tls(null, null), null, Duration.ofMinutes(1));
    } catch (URISyntaxException e) {
      throw new FlowstampException(Kind.MALFORMED_INPUT, "--url", form);
    }
  }

  /**
   * Trusts the certificates in this PEM or DER file instead of Java's own list.
   *
   * @throws FlowstampException if the file holds none
   */
  public NifiServer trusting(Path certificates) {
    return new NifiServer(url, tls.trusting(certificates), login, timeout);
  }

  /**
   * Logs in with the key and certificate in this PKCS #12 file.
   *
   * @throws FlowstampException if the password does not open the file, or it holds no key
   */
  public NifiServer clientCertificate(Path file, String password) {
    return new NifiServer(url, tls.presenting(file, password), login, timeout);
  }

  /**
   * Logs in with an access token.
   *
   * @throws FlowstampException if the text cannot be a token
   */
  public NifiServer token(String token) {
    if (!Rest.isToken(token.strip())) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, "the token", "a token is one word; give it without \"Bearer\"");
    }
    return new NifiServer(url, tls, unused -> token.strip(), timeout);
  }

  /** Logs in with a user name and password. */
  public NifiServer login(String username, String password) {
    String form =
        "username=%s&password=%s"
            .formatted(URLEncoder.encode(username, UTF_8), URLEncoder.encode(password, UTF_8));
    return new NifiServer(url, tls, anonymous -> anonymous.token(form), timeout);
  }

  /** How long to wait for each answer, update or service; a minute unless set. */
  public NifiServer timeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new IllegalArgumentException("the time-out must be positive: " + limit);
    }
    return new NifiServer(url, tls, login, limit);
  }

  /** Whether nobody on the network can read what is sent. */
  boolean confidential() {
    String host = url.getHost();
    return url.getScheme().equals("https")
        || host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  Rest connect() {
    if (login != null && !confidential()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          toString(),
          "a login goes over plain HTTP only to loopback; use https");
    }
    // The client keeps no cookies: NiFi refuses a POST that has its login cookie beside the token.
    HttpClient http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .sslContext(tls.context())
            .build();
    Rest anonymous = new Rest(url, http, timeout, null);
    return login == null ? anonymous : new Rest(url, http, timeout, login.apply(anonymous));
  }

  /** The address. */
  @Override
  public String toString() {
    return url.toString();
  }
}
