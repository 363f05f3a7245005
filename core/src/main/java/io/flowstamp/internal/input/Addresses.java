package io.flowstamp.internal.input;

import com.google.common.net.InetAddresses;
import java.net.URI;

/** What the address of a server tells without asking it. */
public final class Addresses {
  private Addresses() {}

  /** Whether nobody on the network can read what is sent to it. */
  public static boolean isConfidential(URI url) {
    return "https".equalsIgnoreCase(url.getScheme()) || isLoopback(url);
  }

  /** Whether it is one of this machine's own. Nothing is looked up. */
  public static boolean isLoopback(URI url) {
    String host = String.valueOf(url.getHost());
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
