package io.flowstamp.deploy.internal.record;

import com.google.common.base.Splitter;
import io.flowstamp.project.Member;
import java.util.List;

/**
 * Tells a feed, shared flow or shared service from all others below one parent.
 *
 * @param name the path of a flow, such as {@code sales/orders}, or the name of a service; empty for
 *     all services
 */
public record FlowId(boolean service, String name) implements Comparable<FlowId> {
  /** That of a feed or shared flow. */
  public static FlowId flow(String path) {
    return new FlowId(false, path);
  }

  /** That of a shared service. */
  public static FlowId service(String name) {
    return new FlowId(true, name);
  }

  /** The names of the groups from the parent down to a flow's own. */
  public List<String> path() {
    return Splitter.on('/').splitToList(name);
  }

  /** Whether it is of a flow that all feeds share. */
  public boolean isSharedFlow() {
    return !service && name.startsWith(Member.SHARED + "/");
  }

  /** Whether it is of a feed. */
  public boolean isFeed() {
    return !service && !isSharedFlow();
  }

  @Override
  public int compareTo(FlowId other) {
    return service == other.service ? name.compareTo(other.name) : service ? -1 : 1;
  }

  /** What reports call it, such as {@code sales/orders} or {@code services/Warehouse}. */
  @Override
  public String toString() {
    return !service ? name : name.isEmpty() ? Member.SERVICES : Member.SERVICES + "/" + name;
  }
}
