package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.flowstamp.servers.extensions.OnePasswordLogin;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A NiFi 2 behind HTTPS. The user {@code admin} may do everything, with the certificate in {@code
 * admin.p12} or with the password; other users may do nothing, and {@code stranger.p12} is unknown.
 *
 * @param nifi the server as its admin sees it
 * @param home the folder of those files, and of {@code server.pem}
 */
public record SecureNifi(Nifi nifi, Path home) implements AutoCloseable {
  /** Opens every key store, and logs in any user. */
  public static final String PASSWORD = "p&ss=w+rd%";

  private static final Supplier<SecureNifi> SHARED =
      Suppliers.memoize(() -> Nifi.unchecked(SecureNifi::start));

  /** The one server of this JVM, started at first use. */
  public static SecureNifi shared() {
    return SHARED.get();
  }

  public static SecureNifi start() throws Exception {
    Path home = NifiProcess.emptyHome("secure");
    for (String name : List.of("server", "admin", "stranger")) {
      String own = " -alias %s -keystore %1$s.p12".formatted(name);
      keytool(home, "-genkeypair -keyalg RSA -ext san=ip:127.0.0.1 -dname CN=" + name + own);
      keytool(home, "-exportcert -rfc -file " + name + ".pem" + own);
    }
    keytool(home, "-importcert -alias admin -file admin.pem -keystore trust.p12");
    keytool(home, "-importcert -alias server -file server.pem -keystore trust.p12");
    try (InputStream in = SecureNifi.class.getResourceAsStream("authorizers.xml")) {
      Files.copy(in, home.resolve("authorizers.xml"));
    }
    // NiFi's own single-user provider is not in Maven Central.
    Files.writeString(
        home.resolve("login.xml"),
        "<loginIdentityProviders><provider><identifier>login</identifier><class>%s</class></provider></loginIdentityProviders>"
            .formatted(OnePasswordLogin.class.getName()));

    String port = String.valueOf(NifiProcess.freePort());
    Map<String, String> settings = TestNar.install(home);
    settings.put("nifi.web.https.port", port);

    settings.put("nifi.authorizer.configuration.file", "./authorizers.xml");
    settings.put("nifi.login.identity.provider.configuration.file", "./login.xml");
    settings.put("nifi.security.user.authorizer", "managed");
    settings.put("nifi.security.user.login.identity.provider", "login");
    Map.of("nifi.security.keystore", "./server.p12", "nifi.security.truststore", "./trust.p12")
        .forEach(
            (key, file) ->
                settings.putAll(
                    Map.of(key, file, key + "Type", "PKCS12", key + "Passwd", PASSWORD)));
    NifiProcess process = NifiProcess.configure(NifiVersion.V2, home, settings);
    process.start();
    URI url = URI.create("https://127.0.0.1:" + port);
    Nifi nifi =
        new Nifi(NifiVersion.V2, process, url, HttpClient.newBuilder().sslContext(asAdmin(home)));
    SecureNifi secure = new SecureNifi(nifi, home);
    // At a first start not even the admin has a policy for the root group.
    String root = nifi.get("/flow/process-groups/root").at("/processGroupFlow/id").asText();
    secure.grant("admin", "/process-groups/" + root, "read", "write");
    return secure;
  }

  /** A token of the admin's. */
  public String token() {
    String form = "username=admin&password=" + URLEncoder.encode(PASSWORD, UTF_8);
    return new String(
        nifi.exchange("POST", "/access/token", "application/x-www-form-urlencoded", form), UTF_8);
  }

  @Override
  public void close() {
    nifi.process.kill();
  }

  /** Lets a user, who is added if need be, read or write a resource. */
  public void grant(String user, String resource, String... actions) {
    Map<String, ?> tenant = Map.of("id", idOf("CN=" + user));
    for (String action : actions) {
      JsonNode policy = policyOf(action, resource);
      List<Object> users = new ArrayList<>(List.of(tenant));
      policy.at("/component/users").forEach(users::add);
      nifi.edit("/policies/" + policy.path("id").asText(), Map.of("users", users));
    }
  }

  private String idOf(String identity) {
    return nifi.get("/tenants/users")
        .path("users")
        .valueStream()
        .filter(user -> user.at("/component/identity").asText().equals(identity))
        .findFirst()
        .orElseGet(() -> nifi.create("/tenants/users", Map.of("identity", identity)))
        .path("id")
        .asText();
  }

  /** Asking for a policy gives an inherited one where there is none, so it is made first. */
  private JsonNode policyOf(String action, String resource) {
    try {
      return nifi.create("/policies", Map.of("resource", resource, "action", action));
    } catch (AssertionError exists) {
      return nifi.get("/policies/" + action + resource);
    }
  }

  private static SSLContext asAdmin(Path home) throws Exception {
    char[] password = PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(home.resolve("admin.p12").toFile(), password), password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(home.resolve("trust.p12").toFile(), password));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private static void keytool(Path home, String arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of((arguments + " -noprompt -storepass " + PASSWORD).split(" ")));
    Process keytool =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
  }
}
