package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
    openCanvas(nifi);
    return new SecureNifi(nifi, home);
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

  /** At a first start not even the admin has a policy for the root group. */
  private static void openCanvas(Nifi nifi) {
    String admin = nifi.get("/tenants/users").at("/users/0/id").asText();
    String root = nifi.get("/flow/process-groups/root").at("/processGroupFlow/id").asText();
    for (String action : List.of("read", "write")) {
      Map<String, ?> policy =
          Map.of(
              "resource",
              "/process-groups/" + root,
              "action",
              action,
              "users",
              List.of(Map.of("id", admin)));
      nifi.post("/policies", Map.of("revision", Map.of("version", 0), "component", policy));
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
