package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.Action;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.HistoryMark;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What people do between a run's last look at a group and the request that replaces or deletes it.
 * No revision guards against that, but NiFi's history tells of it afterwards.
 *
 * @param since what was done from just before that look
 */
record LastMoment(NifiApi api, HistoryMark.Since since) {
  private static final int MOST_ACTIONS = 200;

  /** Comes after the request; the mark was taken just before the last look. */
  static LastMoment after(NifiApi api, HistoryMark mark) {
    return new LastMoment(api, mark.since(api, MOST_ACTIONS));
  }

  /**
   * What was added and is gone again. Only such a request removes a component unrecorded.
   *
   * @param verb what NiFi did to the group
   */
  List<Problem> lostAdditions(String verb) {
    Map<ComponentRef, Action> added = new LinkedHashMap<>();
    for (Action action : since.actions()) {
      if (action.did("Add", "Connect", "Paste")) {
        action.source().ifPresent(it -> added.put(it, action));
      } else if (action.did("Remove", "Disconnect")) {
        action.source().ifPresent(added::remove);
      }
    }
    String message = "%s added it by hand just as NiFi %s this group, and it is gone; add it again";
    List<Problem> problems = new ArrayList<>();
    for (Action it : Maps.filterKeys(added, ref -> api.find(ref).isEmpty()).values()) {
      problems.add(
          Refusals.of(
              it.type() + " \"" + it.sourceName() + "\"", message.formatted(it.user(), verb)));
    }
    if (!since.whole()) {
      String doubt =
          "NiFi's history does not tell whether somebody edited this group just as NiFi %s it";
      problems.add(Refusals.of("", doubt.formatted(verb)).as(Severity.WARNING));
    }
    return problems;
  }
}
