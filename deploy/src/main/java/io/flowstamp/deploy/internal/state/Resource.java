package io.flowstamp.deploy.internal.state;

import com.google.common.collect.ImmutableBiMap;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;

/**
 * The REST paths of components, such as {@code processors/ID}, by which plans and marks name them.
 */
public final class Resource {
  private static final ImmutableBiMap<Sort, String> NAMES =
      ImmutableBiMap.<Sort, String>builder()
          .put(Sort.GROUP, "process-groups")
          .put(Sort.PROCESSOR, "processors")
          .put(Sort.SERVICE, "controller-services")
          .put(Sort.INPUT_PORT, "input-ports")
          .put(Sort.OUTPUT_PORT, "output-ports")
          .put(Sort.REMOTE_GROUP, "remote-process-groups")
          .put(Sort.FUNNEL, "funnels")
          .put(Sort.LABEL, "labels")
          .put(Sort.CONNECTION, "connections")
          .put(Sort.PARAMETER_CONTEXT, "parameter-contexts")
          .buildOrThrow();

  private Resource() {}

  /** The path of a component. */
  public static String of(Sort sort, String id) {
    return NAMES.get(sort) + "/" + id;
  }

  /** The path of an element of a download. */
  public static String of(Element element) {
    return of(element.sort(), element.instanceId());
  }

  /** The path of a group. */
  public static String group(String id) {
    return of(Sort.GROUP, id);
  }

  /** Where a group lists, and takes, components of a sort. */
  public static String within(String groupId, Sort sort) {
    return group(groupId) + "/" + NAMES.get(sort);
  }

  /** Whether a path is that of a component of this sort. */
  public static boolean is(Sort sort, String path) {
    return path.startsWith(of(sort, ""));
  }

  /** The id in a path. */
  public static String id(String path) {
    return path.substring(path.indexOf('/') + 1);
  }
}
