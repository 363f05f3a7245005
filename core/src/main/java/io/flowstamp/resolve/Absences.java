package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Setting;
import java.util.ArrayList;
import java.util.List;

/** What {@code @present=false} leaves out needs no values, so its missing keys are no faults. */
final class Absences {
  private Absences() {}

  static boolean removes(Change change) {
    return change.setting() == Setting.PRESENT && "false".equals(change.after());
  }

  /** The changes but for those of absent components, and of all that is within absent groups. */
  @SuppressWarnings("ReferenceEquality") // Copies of one component may be equal.
  static List<Change> dropFrom(List<Change> all) {
    List<Change> changes = new ArrayList<>(all);
    for (Change removal : changes.stream().filter(Absences::removes).toList()) {
      changes.removeIf(change -> change != removal && removal.leavesOut(change.component()));
    }
    return changes;
  }

  @SuppressWarnings("ReferenceEquality")
  static boolean covers(Component absent, Component other) {
    return other == absent || isWithin(other.group(), absent);
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isWithin(Group inner, Component absent) {
    Group parent = inner.parent();
    return parent != null
        && absent.role() == Component.Role.GROUP
        && ((parent == absent.group()
                && inner.id().equals(absent.id())
                && inner.name().equals(absent.name()))
            || isWithin(parent, absent));
  }
}
