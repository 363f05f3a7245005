package io.flowstamp.history.run;

import io.flowstamp.history.source.SourceClass;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** An object of a class in the source, or the holder of a class's static fields. */
public final class Instance {
  /** Two classes of a hierarchy may each have a private field of one name. */
  record Field(SourceClass owner, String name) {}

  final SourceClass type;
  final Map<Field, Object> fields = new HashMap<>();
  final Set<String> assigned = new HashSet<>();

  /** The name of an enum's constant. */
  Object constantName = Values.UNKNOWN;

  Instance(SourceClass type) {
    this.type = type;
  }

  /** The names of the fields that code has assigned to since this was last asked. */
  public Set<String> takeAssigned() {
    Set<String> names = Set.copyOf(assigned);
    assigned.clear();
    return names;
  }
}
