package io.flowstamp.review.internal.compare;

import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.versions.NifiTarget;

/**
 * A place for a value in an element, named alike in all versions of a flow.
 *
 * @param name the JSON field of a setting, or else the target's key for a property or parameter
 */
record ValueKey(boolean isSetting, String name) {
  static final ValueKey PRESENCE = new ValueKey(true, Setting.PRESENT.toString());

  static ValueKey setting(String key) {
    return key.equals(PRESENCE.name) ? PRESENCE : new ValueKey(true, ElementSettings.field(key));
  }

  static ValueKey property(Element element, String key, NifiTarget target) {
    return new ValueKey(
        false, element.type().isEmpty() ? key : target.currentKey(element.type(), key));
  }
}
