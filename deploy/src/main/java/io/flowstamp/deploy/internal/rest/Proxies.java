package io.flowstamp.deploy.internal.rest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.flowstamp.internal.input.Addresses;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The proxies that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} name. */
public final class Proxies {
  /** A proxy, and the variable that names it. */
  static final class Via {
    private final String variable;
    private final URI url;

    private Via(String variable, URI url) {
      this.variable = variable;
      this.url = url;
    }

    InetSocketAddress address() {
      return InetSocketAddress.createUnresolved(
          url.getHost(), url.getPort() < 0 ? 80 : url.getPort());
    }

    /** The value of {@code Proxy-Authorization}, if the variable holds a login. */
    Optional<String> authorization() {
      return Optional.ofNullable(url.getUserInfo()).map(Login::basic);
    }

    /** Never with its login. */
    @Override
    public String toString() {
      return "the proxy %s:%d of %s".formatted(url.getHost(), address().getPort(), variable);
    }
  }

  private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern WITH_PORT = Pattern.compile("([^:]+|\\[.+]):(\\d{1,5})");

  private final Map<String, String> variables;

  /** Those of these variables, whose names may be in lower case, which then wins. */
  public Proxies(Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
  }

  /**
   * The proxy on the way to an address.
   *
   * @throws FlowstampException if its variable holds no address of an HTTP proxy
   */
  Optional<Via> to(URI url) {
    String variable = spelling(url.getScheme() + "_proxy");
    String exempt = Ascii.toLowerCase(value(spelling("no_proxy")));
    if (value(variable).isEmpty()
        || Splitter.onPattern("[,\\s]")
            .omitEmptyStrings()
            .splitToStream(exempt)
            .anyMatch(it -> covers(it, url))) {
      return Optional.empty();
    }
    Optional<URI> proxy = parse(value(variable));
    // Another machine cannot reach this one's loopback, and would see the secrets meant for it.
    if (Addresses.isLoopback(url) && proxy.filter(Addresses::isLoopback).isEmpty()) {
      return Optional.empty();
    }
    // The message leaves the value out, since it may hold a password.
    String form =
        "it must look like http://host:3128 or http://user:password@host:3128, with signs such as @ in the login written as %40";
    return Optional.of(
        new Via(
            variable,
            proxy.orElseThrow(() -> new FlowstampException(Kind.MALFORMED_INPUT, variable, form))));
  }

  private String spelling(String lowerCase) {
    return value(lowerCase).isEmpty() ? Ascii.toUpperCase(lowerCase) : lowerCase;
  }

  private String value(String variable) {
    return variables.getOrDefault(variable, "").strip();
  }

  private static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text.contains("://") ? text : "http://" + text))
          .filter(
              it ->
                  "http".equalsIgnoreCase(it.getScheme())
                      && it.getHost() != null
                      && it.getPort() <= 0xFFFF);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** An entry is a star, a range of addresses, or a host or domain with or without a port. */
  private static boolean covers(String entry, URI url) {
    String host = unbracketed(Ascii.toLowerCase(url.getHost()));
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      return isInRange(host, range.group(1), Integer.parseInt(range.group(2)));
    }
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
      return port == Integer.parseInt(withPort.group(2)) && covers(withPort.group(1), url);
    }
    String domain = unbracketed(entry).replaceFirst("^\\*?\\.", "");
    return entry.equals("*") || host.equals(domain) || host.endsWith("." + domain);
  }

  private static boolean isInRange(String host, String network, int prefix) {
    if (!InetAddresses.isInetAddress(host) || !InetAddresses.isInetAddress(network)) {
      return false;
    }
    InetAddress address = InetAddresses.forString(host);
    InetAddress first = InetAddresses.forString(network);
    return address.getClass().equals(first.getClass())
        && InetAddresses.toBigInteger(address).xor(InetAddresses.toBigInteger(first)).bitLength()
            <= 8 * first.getAddress().length - prefix;
  }

  private static String unbracketed(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }
}
