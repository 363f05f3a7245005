package io.flowstamp.deploy.internal.rest;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.rest.Setback.Outlook;
import java.net.ConnectException;
import java.net.CookieManager;
import java.net.HttpCookie;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Single exchanges with one host. */
final class Transport {
  /** With these beside its token, NiFi takes a request for a browser's, and refuses a POST. */
  private static final Set<String> LOGIN_COOKIES =
      Set.of("__Secure-Authorization-Bearer", "__Secure-Request-Token");

  private final URI url;
  private final HttpClient http;
  private volatile boolean hasAnswered;

  private Transport(URI url, HttpClient http) {
    this.url = url;
    this.http = http;
  }

  static Transport to(URI url, Tls tls) {
    return new Transport(
        url,
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .cookieHandler(new CookieManager(null, (from, cookie) -> keep(cookie)))
            .sslContext(tls.context())
            .build());
  }

  /** Tokens and background requests belong to one node, to which an ingress pins us by cookie. */
  private static boolean keep(HttpCookie cookie) {
    // Java would send one that has a Max-Age in RFC 2965's form, which no ingress reads.
    cookie.setVersion(0);
    return !LOGIN_COOKIES.contains(cookie.getName());
  }

  /** A request to a path below {@code /nifi-api/}. */
  HttpRequest.Builder api(String path) {
    return HttpRequest.newBuilder(URI.create(url + "/nifi-api/" + path));
  }

  /**
   * Sends a request once.
   *
   * @throws Setback if no answer comes
   */
  Answer send(HttpRequest request, Duration timeout) {
    // A request's own time-out ends at the headers; this one covers the body too.
    Future<HttpResponse<byte[]>> pending = http.sendAsync(request, BodyHandlers.ofByteArray());
    try {
      Answer answer = new Answer(url, pending.get(timeout.toMillis(), MILLISECONDS));
      hasAnswered = true;
      return answer;
    } catch (ExecutionException e) {
      throw unanswered(Throwables.getCausalChain(e));
    } catch (TimeoutException e) {
      String doing =
          "waiting for the answer to %s %s".formatted(request.method(), request.uri().getPath());
      throw new Setback(
          Outlook.SILENT, true, Duration.ZERO, new Retries(url, timeout).timedOut(doing));
    } catch (InterruptedException e) {
      throw ServerException.interrupted(url);
    } finally {
      pending.cancel(true);
    }
  }

  private RuntimeException unanswered(List<Throwable> causes) {
    String root = causes.get(causes.size() - 1).getMessage();
    if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
      return unavailable(
          "the server's certificate is not trusted (%s); name its certificate authority with --ca or the environment's ca, and use a host name that it lists"
              .formatted(root));
    }
    // A host that has never answered is more likely a wrong address than a restarting server.
    Outlook outlook = hasAnswered ? Outlook.PASSING : Outlook.DOUBTFUL;
    if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
      String message = "cannot connect; check the host and port, and that the server is running";
      return new Setback(outlook, false, Duration.ZERO, unavailable(message));
    }
    String message =
        "%s failed (%s); check http or https in the address, and any client certificate"
            .formatted(
                causes.stream().anyMatch(SSLException.class::isInstance) ? "TLS" : "the connection",
                root);
    return new Setback(outlook, true, Duration.ZERO, unavailable(message));
  }

  private ServerException unavailable(String message) {
    return new ServerException(Reason.UNAVAILABLE, url, message);
  }
}
