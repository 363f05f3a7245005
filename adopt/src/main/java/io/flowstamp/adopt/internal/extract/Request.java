package io.flowstamp.adopt.internal.extract;

import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.Element;
import java.util.List;
import java.util.Optional;

/**
 * What a project is to be made of.
 *
 * @param name that of the project
 * @param profiles one for each copy, if the copies are environments; else none
 * @param server where the copies run, if the project is to take them over
 */
public record Request(
    String name, List<Copy> copies, List<String> profiles, Optional<Server> server) {
  /**
   * A server with running copies.
   *
   * @param parent the names of the groups from the top of its canvas to the one that was read
   */
  public record Server(String url, String parent, Optional<String> ca, Descriptors descriptors) {}

  Request with(List<Copy> others) {
    return new Request(name, others, profiles, server);
  }

  /** Whether the copies are feeds, and not environments. */
  boolean ofFeeds() {
    return profiles.isEmpty();
  }

  /**
   * The groups from the top of the download down to the project's parent. A feed stands at most two
   * groups below that, so the parent goes as deep as keeps the copies where they are.
   */
  List<Element> home() {
    List<Element> common = copies.get(0).ancestors();
    int deepest = 0;
    for (Copy copy : copies) {
      List<Element> own = copy.ancestors();
      deepest = Math.max(deepest, own.size());
      int same = 0;
      while (same < Math.min(own.size(), common.size()) && own.get(same).equals(common.get(same))) {
        same++;
      }
      common = common.subList(0, same);
    }
    return common.subList(0, Math.min(common.size(), Math.max(1, deepest - 1)));
  }
}
