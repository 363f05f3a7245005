package io.flowstamp.deploy.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.rest.RestJson;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An error that a component has logged. NiFi keeps the last five of each, for five minutes.
 *
 * @param id rises on each node apart, and starts anew when the node does
 * @param node the address of the node; empty for a server that stands alone
 * @param second of the day, on the node's clock; NiFi tells no date
 * @param message any text, which may hold a secret
 */
public record Bulletin(long id, String node, int second, String sourceId, String message) {
  private static final int DAY = 24 * 60 * 60;
  private static final Pattern TIME = Pattern.compile("(\\d\\d):(\\d\\d):(\\d\\d)");

  private static final Pattern SOURCE = Pattern.compile("^\\w+\\[(id|service)=.*?]+ ");

  /** The last bulletin of one node at some moment. */
  public record Last(long id, int second) {
    /** Whether a bulletin of that node was there already. A low id alone may be of a restart. */
    public boolean covers(Bulletin other) {
      return other.id <= id && Math.floorMod(second - other.second, DAY) < DAY / 2;
    }
  }

  static List<Bulletin> errors(JsonNode answer) {
    List<Bulletin> errors = new ArrayList<>();
    for (JsonNode entity : answer.at("/bulletinBoard/bulletins")) {
      JsonNode told = entity.path("bulletin");
      Matcher time = TIME.matcher(RestJson.text(entity, "timestamp"));
      if (RestJson.text(told, "level").equals("ERROR")) {
        errors.add(
            new Bulletin(
                entity.path("id").asLong(),
                RestJson.text(entity, "nodeAddress"),
                time.find() ? LocalTime.parse(time.group()).toSecondOfDay() : 0,
                RestJson.text(entity, "sourceId"),
                RestJson.text(told, "message")));
      }
    }
    errors.sort(Comparator.comparingLong(Bulletin::id));
    return errors;
  }

  /** A message without the {@code Type[id=…]} that NiFi puts before it. */
  public static String withoutSource(String message) {
    return SOURCE.matcher(message).replaceFirst("");
  }

  /** The last of these for each node. */
  public static Map<String, Last> lastOf(List<Bulletin> bulletins) {
    Map<String, Last> last = new TreeMap<>();
    bulletins.forEach(it -> last.put(it.node, new Last(it.id, it.second)));
    return last;
  }

  /** Never the message. */
  @Override
  public String toString() {
    return sourceId + " #" + id;
  }
}
