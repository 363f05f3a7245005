package io.flowstamp.servers;

import java.io.IOException;
import java.io.OutputStream;

/** Runs NiFi in this JVM until standard input closes, so that it cannot outlive its starter. */
final class Boot {
  private Boot() {}

  public static void main(String[] args) throws Exception {
    Thread watchdog = new Thread(Boot::haltWithStarter);
    watchdog.setDaemon(true);
    watchdog.start();

    Class<?> nifi = Class.forName("org.apache.nifi.NiFi");
    if (NifiVersion.valueOf(args[0]) == NifiVersion.V1) {
      // Its own main method needs the bootstrap process and its libraries.
      Class<?> properties = Class.forName("org.apache.nifi.util.NiFiProperties");
      nifi.getConstructor(properties)
          .newInstance(
              properties
                  .getMethod("createBasicNiFiProperties", String.class)
                  .invoke(null, System.getProperty("nifi.properties.file.path")));
    } else {
      nifi.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
  }

  private static void haltWithStarter() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.out.println("Lost the starting process: " + e);
    }
    Runtime.getRuntime().halt(0);
  }
}
