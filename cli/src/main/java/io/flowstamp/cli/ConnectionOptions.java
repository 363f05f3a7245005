package io.flowstamp.cli;

import io.flowstamp.deploy.NifiServer;
import io.flowstamp.project.Environment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options and variables of every command that speaks to a server. */
final class ConnectionOptions {
  /** For the footer of a command's help. */
  static final String LOGIN_HELP =
      "%nLog in with NIFI_TOKEN, with NIFI_USERNAME and NIFI_PASSWORD, with"
          + "%nNIFI_OIDC_TOKEN_URL, NIFI_OIDC_CLIENT_ID and NIFI_OIDC_CLIENT_SECRET, or with"
          + "%n--client-cert and NIFI_CLIENT_CERT_PASSWORD.";

  static {
    // Otherwise Java withholds the login in HTTPS_PROXY from the very proxy that it names.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  @Option(names = "--url", paramLabel = "URL", description = "The address of the server.")
  @Nullable String url;

  @Option(names = "--ca", paramLabel = "FILE", description = "Trust this certificate authority.")
  @Nullable Path authority;

  @Option(
      names = "--client-cert",
      paramLabel = "FILE",
      description = "Log in with this PKCS #12 file.")
  @Nullable Path certificate;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for the server; 60 by default.")
  @Nullable Integer timeout;

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  private final Console console;

  ConnectionOptions(Console console) {
    this.console = console;
  }

  /** The address, if the command line gives one. */
  Optional<String> url() {
    return Optional.ofNullable(url);
  }

  /** The server that the command line names. */
  NifiServer server() {
    return server(null, null);
  }

  /** The server of an environment, with what the command line says in place of its settings. */
  NifiServer server(Environment environment) {
    return server(environment.url().orElse(null), environment.ca().orElse(null));
  }

  NifiServer server(@Nullable String defaultUrl, @Nullable Path defaultAuthority) {
    String address = url != null ? url : defaultUrl;
    if (address == null) {
      throw wrongCall("give the address of the server with --url");
    }
    if (timeout != null && timeout <= 0) {
      throw wrongCall("--timeout takes a number of seconds above 0");
    }
    NifiServer server = NifiServer.at(address).proxies(console.environment);
    server = timeout == null ? server : server.timeout(Duration.ofSeconds(timeout));
    Path trusted = authority != null ? authority : defaultAuthority;
    return loggedIn(trusted == null ? server : server.trusting(trusted));
  }

  private NifiServer loggedIn(NifiServer server) {
    List<String> user = allOrNone("NIFI_USERNAME", "NIFI_PASSWORD");
    List<String> client =
        allOrNone("NIFI_OIDC_TOKEN_URL", "NIFI_OIDC_CLIENT_ID", "NIFI_OIDC_CLIENT_SECRET");
    if (certificate != null) {
      return server.clientCertificate(certificate, variable("NIFI_CLIENT_CERT_PASSWORD"));
    }
    if (!variable("NIFI_TOKEN").isEmpty()) {
      return server.token(variable("NIFI_TOKEN"));
    }
    if (!client.isEmpty()) {
      return server
          .clientCredentials(
              client.get(0), client.get(1), client.get(2), variable("NIFI_OIDC_SCOPE"))
          .audience(variable("NIFI_OIDC_AUDIENCE"));
    }
    return user.isEmpty() ? server : server.login(user.get(0), user.get(1));
  }

  /** The values of variables that are of use only together. */
  private List<String> allOrNone(String... names) {
    List<String> values =
        List.of(names).stream().map(this::variable).filter(value -> !value.isEmpty()).toList();
    if (!values.isEmpty() && values.size() < names.length) {
      String form = names.length == 2 ? "set both %s, or neither" : "set all of %s, or none";
      throw wrongCall(String.format(form, String.join(" and ", names)));
    }
    return values;
  }

  private String variable(String name) {
    return console.environment.getOrDefault(name, "");
  }

  private ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
