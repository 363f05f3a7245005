package io.flowstamp.nifi.internal.definition;

import io.flowstamp.nifi.internal.document.Format;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The sorts of element. The ports of a remote group are ports whose parent is that group. */
public enum Sort {
  GROUP("processGroups"),
  PROCESSOR("processors"),
  SERVICE("controllerServices"),
  INPUT_PORT("inputPorts"),
  OUTPUT_PORT("outputPorts"),
  REMOTE_GROUP("remoteProcessGroups"),
  FUNNEL("funnels"),
  LABEL("labels"),
  CONNECTION("connections"),
  PARAMETER_CONTEXT("parameterContexts"),
  EXTERNAL_SERVICE("externalControllerServices"),
  REPORTING_TASK("reportingTasks");

  static final List<Sort> IN_GROUPS =
      Stream.of(values()).filter(it -> Format.ELEMENTS.contains(it.list)).toList();
  static final List<Sort> BESIDE_TOP =
      List.of(SERVICE, PARAMETER_CONTEXT, EXTERNAL_SERVICE, REPORTING_TASK);

  private final String list;

  Sort(String list) {
    this.list = list;
  }

  /** The JSON member that holds those of this sort. */
  public String list() {
    return list;
  }

  /** As a sentence names it, such as {@code input port}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
