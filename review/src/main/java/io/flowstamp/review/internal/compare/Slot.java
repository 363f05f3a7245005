package io.flowstamp.review.internal.compare;

import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Settings;
import io.flowstamp.nifi.internal.versions.NifiTarget;

/**
 * A place for a value in an element, named alike in all versions of a flow.
 *
 * @param name the JSON field of a setting, or else the target's key for a property or parameter
 */
record Slot(boolean isSetting, String name) {
  static final Slot PRESENCE = new Slot(true, Setting.PRESENT.toString());

  static Slot setting(String key) {
    return key.equals(PRESENCE.name) ? PRESENCE : new Slot(true, Settings.field(key));
  }

  static Slot property(Element element, String key, NifiTarget target) {
    return new Slot(false, element.type().isEmpty() ? key : target.currentKey(element.type(), key));
  }
}
