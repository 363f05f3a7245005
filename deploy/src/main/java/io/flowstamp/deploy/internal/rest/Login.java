package io.flowstamp.deploy.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;

/** A way to get an access token, and another when it has expired. */
public final class Login {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final Set<Integer> REFUSALS = Set.of(400, 401, 403);

  private interface Source {
    String token(Transport nifi, Tls tls, Duration timeout);
  }

  private final Source source;

  private Login(Source source) {
    this.source = source;
  }

  /** A token that the user has got elsewhere, and that cannot be renewed. */
  public static Login token(String token) {
    if (!isToken(token)) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, "the token", "a token is one word; give it without \"Bearer\"");
    }
    return new Login((nifi, tls, timeout) -> token);
  }

  /** NiFi's own login. */
  public static Login password(String username, String password) {
    String form = "username=" + encode(username) + "&password=" + encode(password);
    return new Login(
        (nifi, tls, timeout) ->
            nifiToken(nifi.send(post(nifi.api("access/token"), form), timeout)));
  }

  /** OAuth 2's client credentials grant, at the identity provider that NiFi trusts. */
  public static Login clientCredentials(URI endpoint, String id, String secret, String scope) {
    String form =
        "grant_type=client_credentials" + (scope.isBlank() ? "" : "&scope=" + encode(scope));
    byte[] client = (encode(id) + ":" + encode(secret)).getBytes(UTF_8);
    HttpRequest request =
        post(
            HttpRequest.newBuilder(endpoint)
                .header("Accept", "application/json")
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(client)),
            form);
    return new Login(
        (nifi, tls, timeout) -> {
          requireConfidential(endpoint);
          Transport provider = Transport.to(endpoint, tls.alsoTrustingDefaults());
          return providerToken(provider.send(request, timeout));
        });
  }

  /** Whether nobody on the network can read what is sent to this address. */
  static boolean isConfidential(URI url) {
    String host = url.getHost();
    return url.getScheme().equals("https")
        || host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  static void requireConfidential(URI url) {
    if (!isConfidential(url)) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          url.toString(),
          "a login goes over plain HTTP only to loopback; use https");
    }
  }

  static boolean isLogin(HttpRequest request) {
    return request.headers().allValues("Content-Type").contains(FORM);
  }

  /**
   * Tries once to get a token.
   *
   * @throws Setback if that is worth another try
   */
  String fetch(Transport nifi, Tls tls, Duration timeout) {
    return source.token(nifi, tls, timeout);
  }

  private static String nifiToken(Answer answer) {
    if (answer.status() == 409 && answer.said().contains("not supported")) {
      throw refused(
          answer,
          "this NiFi takes no passwords, as is so where people log in through OIDC or SAML;"
              + " give OIDC client credentials, a token or a client certificate");
    }
    if (answer.status() == 409 && answer.said().contains("HTTPS")) {
      throw refused(answer, "this NiFi has no logins over plain HTTP; leave the login out");
    }
    if (REFUSALS.contains(answer.status()) && !answer.isPage()) {
      throw refused(answer, "the login was refused; check the user name and password");
    }
    String token = new String(answer.body(), UTF_8).strip();
    if (!isToken(token)) {
      throw refused(answer, Answer.NOT_NIFI);
    }
    return token;
  }

  private static String providerToken(Answer answer) {
    if (REFUSALS.contains(answer.status())) {
      throw refused(
          answer,
          "the identity provider refused the client; check its id, secret and scope, and that it"
              + " may use the client credentials grant");
    }
    String noToken = "no access token came; give the identity provider's token endpoint";
    if (answer.status() / 100 == 3 || answer.status() == 404 || answer.status() == 405) {
      throw refused(answer, noToken);
    }
    String place = answer.url().toString();
    String token =
        RestJson.text(
            RestJson.read(answer.body(), Kind.SERVER_FAILURE, place, noToken), "access_token");
    if (!isToken(token)) {
      throw refused(answer, noToken);
    }
    return token;
  }

  private static HttpRequest post(HttpRequest.Builder request, String form) {
    return request.header("Content-Type", FORM).POST(BodyPublishers.ofString(form)).build();
  }

  private static ServerException refused(Answer answer, String message) {
    return new ServerException(Reason.LOGIN, answer.url(), message);
  }

  private static boolean isToken(String text) {
    return text.matches("\\p{Graph}+");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
