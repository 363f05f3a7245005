package io.flowstamp.deploy.internal.rest;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.rest.Setback.Outlook;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.CookieManager;
import java.net.HttpCookie;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;

/** Single exchanges with one host. */
final class Transport {
  /** With these beside its token, NiFi takes a request for a browser's, and refuses a POST. */
  private static final Set<String> LOGIN_COOKIES =
      Set.of("__Secure-Authorization-Bearer", "__Secure-Request-Token");

  private static final Pattern NO_TUNNEL = Pattern.compile("Tunnel failed, got: (\\d+)");

  private final URI url;
  private final Tls tls;
  private final Proxies proxies;
  private final Optional<Proxies.Via> proxy;
  private final HttpClient http;
  private volatile boolean hasAnswered;

  Transport(URI url, Tls tls, Proxies proxies) {
    this.url = url;
    this.tls = tls;
    this.proxies = proxies;
    this.proxy = proxies.to(url);
    HttpClient.Builder client =
        HttpClient.newBuilder()
            // Nothing here blocks, and each change of threads costs more than the work.
            .executor(Runnable::run)
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .cookieHandler(new CookieManager(null, (from, cookie) -> keep(cookie)))
            .sslContext(url.getScheme().equals("https") ? tls.context() : Tls.unused());
    proxy.ifPresent(it -> client.proxy(ProxySelector.of(it.address())));
    this.http = client.build();
  }

  /** The way to an identity provider, which shares no cookies with this one. */
  Transport toProvider(URI endpoint) {
    return new Transport(endpoint, tls.alsoTrustingDefaults(), proxies);
  }

  /** The way to another server, which shares only the proxies with this one. */
  Transport toStranger(URI other) {
    return new Transport(other, Tls.DEFAULT, proxies);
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
   * @param secrets those in its body, which a refusal must not show
   * @throws Setback if no answer comes
   */
  Answer send(HttpRequest.Builder builder, Duration timeout, String... secrets) {
    proxy
        .flatMap(Proxies.Via::authorization)
        .ifPresent(it -> builder.setHeader("Proxy-Authorization", it));
    HttpRequest request = builder.timeout(timeout).build();
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      // On two cores, sendAsync would start a thread for each request.
      HttpResponse<byte[]> response = http.send(request, head -> bytesUntil(deadline));
      hasAnswered = true;
      Stream<String> logins =
          Stream.of("Authorization", "Proxy-Authorization")
              .flatMap(name -> request.headers().allValues(name).stream())
              .map(it -> it.substring(it.indexOf(' ') + 1));
      return new Answer(
          url, response, unpacked(response), Stream.concat(logins, Stream.of(secrets)).toList());
    } catch (IOException e) {
      List<Throwable> causes = Throwables.getCausalChain(e);
      if (causes.stream()
          .noneMatch(it -> it instanceof HttpTimeoutException || it instanceof TimeoutException)) {
        throw unanswered(causes);
      }
      String doing =
          "waiting for the answer to %s %s%s"
              .formatted(
                  request.method(),
                  request.uri().getPath(),
                  proxy.map(it -> " through " + it).orElse(""));
      throw new Setback(
          Outlook.SILENT,
          true,
          Duration.ZERO,
          new Retries(url, timeout, Clock.SYSTEM).timedOut(doing));
    } catch (InterruptedException e) {
      throw ServerException.interrupted(url);
    }
  }

  /** A request's own time-out ends at the headers. */
  @SuppressWarnings(
      "FutureReturnValueIgnored") // It is the body's own future, which the client awaits.
  private static BodySubscriber<byte[]> bytesUntil(long deadline) {
    BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
    bytes.getBody().toCompletableFuture().orTimeout(deadline - System.nanoTime(), NANOSECONDS);
    return bytes;
  }

  private static byte[] unpacked(HttpResponse<byte[]> response) throws IOException {
    // A proxy that refuses a tunnel leaves none.
    byte[] body = Objects.requireNonNullElse(response.body(), new byte[0]);
    if (body.length == 0
        || response.headers().allValues("Content-Encoding").stream()
            .noneMatch("gzip"::equalsIgnoreCase)) {
      return body;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body), 8192)) {
      return in.readAllBytes();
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
      String message =
          proxy
              .map(
                  it ->
                      "cannot connect to "
                          + it
                          + "; check that variable, or name the server in NO_PROXY")
              .orElse("cannot connect; check the host and port, and that the server is running");
      return new Setback(outlook, false, Duration.ZERO, unavailable(message));
    }
    Matcher tunnel = NO_TUNNEL.matcher(String.valueOf(root));
    if (tunnel.find()) {
      String message =
          "%s opened no way to this address (%s for CONNECT); have it allow the host and port, or name the server in NO_PROXY"
              .formatted(proxy.map(Object::toString).orElse("the proxy"), tunnel.group(1));
      return tunnel.group(1).startsWith("5")
          ? new Setback(outlook, false, Duration.ZERO, unavailable(message))
          : unavailable(message);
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
