package io.flowstamp.internal.kylo;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;

/** The descriptor that a Kylo template registers with a value. */
public final class KyloDescriptor {
  private KyloDescriptor() {}

  /** Fills in what is not known yet; what a real NiFi told is newer than an export. */
  public static Descriptor over(Descriptor known, PropertyEntry entry) {
    Tree told = entry.descriptor();
    Descriptor result =
        known.withServiceReference(known.serviceReference() || entry.holdsForeignId());
    if (known.expressions() != Expressions.UNKNOWN) {
      return result;
    }
    if (!told.get("sensitive").isNothing()) {
      result = result.withSensitive(told.get("sensitive").is(true));
    }
    if (!told.get("supportsEl").isNothing()) {
      result = result.withExpressions(told.get("supportsEl").is(true));
    }
    Map<String, String> allowed = new LinkedHashMap<>();
    for (Tree item :
        result.serviceReference() ? Tree.ABSENT.items() : told.get("allowableValues").items()) {
      Tree value = item.get("allowableValue").isNothing() ? item : item.get("allowableValue");
      allowed.put(value.get("value").text(), value.get("displayName").text());
    }
    Tree fallback = told.get("defaultValue");
    return result.constrained(
        told.get("required").is(true), fallback.isNothing() ? null : fallback.text(), allowed);
  }
}
