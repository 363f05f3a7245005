package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.flowstamp.deploy.internal.plan.LiveComparison.Pair;
import io.flowstamp.deploy.internal.state.Digests;
import io.flowstamp.deploy.internal.state.FirstMark;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which of a flow's secret properties have to be sent. NiFi reveals none, so a secret is compared
 * with the one that was configured last time, and one that people rotated stays until then.
 *
 * @param seals those of the secrets that git gives, under the name in the old mark
 * @param due the properties to send, by the key of their component; an empty one is removed
 */
record SecretUpdates(Map<String, String> seals, Table<String, String, Optional<String>> due) {
  private static final int SEAL_LENGTH = 12;
  private static final int MOST_SPELLINGS = 4;

  /** Nothing is to be sent. */
  static final SecretUpdates NONE = new SecretUpdates(Map.of(), ImmutableTable.of());

  /** Without the right to read the key, a run can only find out by trying to make one. */
  static boolean isPossible(ServerState state, Set<RunOption> choices) {
    return state.seal().isStored()
        || !state.hidesContexts()
        || !choices.contains(RunOption.DRY_RUN);
  }

  /** The seals of all the secrets of a flow that is marked with this name. */
  static Map<String, String> seals(LiveComparison comparison, String name, Seal seal) {
    Map<String, String> seals = new HashMap<>();
    for (Pair pair : comparison.pairs()) {
      pair.secrets()
          .forEach(
              (property, value) -> {
                String slot = slot(pair.key(), property);
                seals.put(slot, seal.of(name + "/" + slot, value).substring(0, SEAL_LENGTH));
              });
    }
    return seals;
  }

  /** Compares the secrets of a flow with those in its mark. */
  static SecretUpdates of(LiveComparison comparison, Mark old, Seal seal) {
    Map<String, String> asBefore = seals(comparison, old.origin().name(), seal);
    Table<String, String, Optional<String>> due = TreeBasedTable.create();
    for (Pair pair : comparison.pairs()) {
      pair.secrets()
          .forEach(
              (property, value) -> {
                String slot = slot(pair.key(), property);
                if (!Objects.equals(asBefore.get(slot), old.seals().get(slot))) {
                  due.put(pair.key(), property, Optional.of(value));
                }
              });
      Element live = pair.live();
      Element wanted = pair.wanted();
      if (live != null
          && wanted != null
          && !old.seals().isEmpty()
          && !comparison.wanted().lacksSecrets()) {
        // A declared secret outlives its configuration, but a dynamic one is gone with its key.
        live.json().get("propertyDescriptors").fields().keySet().stream()
            .filter(key -> old.seals().containsKey(slot(pair.key(), key)))
            .filter(key -> live.json().get("propertyDescriptors").get(key).get("dynamic").is(true))
            .filter(key -> wanted.json().get("properties").get(key).shape() == Tree.Shape.ABSENT)
            .forEach(key -> due.put(pair.key(), key, Optional.empty()));
      }
    }
    return new SecretUpdates(asBefore, due);
  }

  /** The seals that hold while the due secrets are being sent. */
  Map<String, String> meanwhile() {
    Map<String, String> kept = new HashMap<>(seals);
    // Until the run has ended, the server may have either secret.
    due.rowMap().forEach((key, row) -> row.keySet().forEach(it -> kept.put(slot(key, it), "?")));
    return kept;
  }

  private static String slot(String component, String property) {
    return Digests.brief(component + "/" + property);
  }

  /** Whether 0.1.0 sent just the secrets that git gives now, perhaps under former keys. */
  static boolean sentByFirstRelease(
      FirstMark mark, List<String> path, LiveComparison comparison, Seal seal) {
    Map<Element, List<Map<String, String>>> spellings = new LinkedHashMap<>();
    for (Pair pair : comparison.pairs()) {
      Element live = pair.live();
      Element wanted = pair.wanted();
      if (live != null && wanted != null && wanted.sort() != Sort.GROUP) {
        Map<String, String> secrets =
            Maps.filterEntries(
                wanted.properties(),
                it ->
                    pair.secrets().containsKey(it.getKey())
                        || (!comparison.isDeclared(wanted, it.getKey())
                            && wanted
                                .json()
                                .get("propertyDescriptors")
                                .get(it.getKey())
                                .get("sensitive")
                                .isNothing()
                            && FirstMark.tookForSecret(it.getKey(), it.getValue())));
        if (!secrets.isEmpty()) {
          spellings.put(live, spellings(wanted, secrets, comparison.live().target()));
        }
      }
    }
    return IntStream.range(0, MOST_SPELLINGS)
        .mapToObj(nth -> Maps.transformValues(spellings, it -> it.get(nth)))
        .anyMatch(given -> mark.seals(seal, path, comparison.live(), given));
  }

  /** The secrets under today's keys, and then under each older set of keys. */
  private static List<Map<String, String>> spellings(
      Element element, Map<String, String> secrets, NifiTarget target) {
    List<Map<String, String>> spellings = new ArrayList<>();
    for (int nth = 0; nth < MOST_SPELLINGS; nth++) {
      Map<String, String> spelt = new LinkedHashMap<>();
      for (Map.Entry<String, String> secret : secrets.entrySet()) {
        Set<String> keys = new LinkedHashSet<>(Set.of(secret.getKey()));
        target.property(element.type(), secret.getKey()).ifPresent(it -> keys.addAll(it.keys()));
        spelt.put(Iterables.get(keys, nth, secret.getKey()), secret.getValue());
      }
      spellings.add(spelt);
    }
    return spellings;
  }
}
