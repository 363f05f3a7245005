package io.flowstamp.deploy.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.rest.Setback.Outlook;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Pattern;

/** What an answer of this server means. */
record Answer(URI url, HttpResponse<byte[]> response) {
  static final String NOT_NIFI = "this does not answer as NiFi does; check the address";

  /** Only the words tell: a node gives 400, a cluster 409, and a background request no status. */
  private static final Pattern STALE =
      Pattern.compile("Invalid Revision|not the most up-to-date revision");

  /** How a cluster says that a node is joining or away. */
  private static final Pattern REGROUPING =
      Pattern.compile(
          "currently connecting|trying to connect|(is|are) not connected|is initializing"
              + "|process of voting|too many outstanding|disconnected from its configured cluster"
              + "|fulfill this request due to: Unexpected Response Code 5");

  /** Conflicts that no waiting ends. */
  private static final Pattern LASTING = Pattern.compile("(?i)already exists|version control");

  static boolean tellsOfStaleRevision(String said) {
    return STALE.matcher(said).find();
  }

  static boolean tellsOfRegrouping(String said) {
    return REGROUPING.matcher(said).find();
  }

  int status() {
    return response.statusCode();
  }

  /** The text of the answer, unless it is a web page. */
  String said() {
    return isPage() ? "" : new String(response.body(), UTF_8).strip();
  }

  boolean isPage() {
    return Ascii.toLowerCase(header("Content-Type")).contains("html");
  }

  /**
   * The body of a success.
   *
   * @throws Setback for a failure that may pass
   * @throws ServerException for any other
   */
  byte[] body() {
    int status = status();
    if (status / 100 == 2) {
      return response.body();
    }
    if (tellsOfStaleRevision(said())) {
      throw failure(
          Reason.STALE, "someone changed this meanwhile, so it was left alone; run again");
    }
    if (status == 408 || status == 429 || status >= 500) {
      throw setback(
          Outlook.PASSING,
          failure(Reason.UNAVAILABLE, "the server kept failing; see its log, and run again"));
    }
    if ((status == 400 || status == 409) && tellsOfRegrouping(said())) {
      throw setback(
          Outlook.PASSING,
          failure(Reason.CONFLICT, "the cluster is not whole; run again once its nodes are in"));
    }
    throw switch (status) {
      case 301, 302, 303, 307, 308 ->
          failure(Reason.REJECTED, "redirects are not followed; give NiFi's own address");
      case 401 ->
          failure(
              Reason.LOGIN,
              "the login is missing, expired or refused; give a token, a user name and password,"
                  + " OIDC client credentials or a client certificate");
      case 403 ->
          failure(Reason.FORBIDDEN, "this user lacks a permission; add it to NiFi's policies");
      case 409 -> conflict();
      default ->
          failure(
              status == 404 ? Reason.MISSING : Reason.REJECTED,
              said().isEmpty() ? NOT_NIFI : "NiFi refused the request");
    };
  }

  private RuntimeException conflict() {
    ServerException failure =
        failure(
            Reason.CONFLICT, "NiFi's present state does not allow this; mend that and run again");
    return LASTING.matcher(said()).find() ? failure : setback(Outlook.DOUBTFUL, failure);
  }

  private Setback setback(Outlook outlook, ServerException failure) {
    String seconds = header("Retry-After");
    Duration pause = Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0);
    // Even a 503 may come from a proxy that had passed the request on.
    return new Setback(outlook, status() >= 500, pause, failure);
  }

  private ServerException failure(Reason reason, String advice) {
    // A refusal of a login may quote it.
    boolean quotable = status() != 401 && !Login.isLogin(response.request());
    String said = quotable ? said() : "";
    String message =
        "%s (%d for %s %s)%s"
            .formatted(
                advice,
                status(),
                response.request().method(),
                response.request().uri().getPath(),
                said.isEmpty() ? "" : "\n" + said);
    return new ServerException(reason, url, message, said);
  }

  private String header(String name) {
    return response.headers().firstValue(name).orElse("");
  }
}
