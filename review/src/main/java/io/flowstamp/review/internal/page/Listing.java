package io.flowstamp.review.internal.page;

import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.problem.Location;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The place of a flow among the others of a page.
 *
 * @param name what the page and its addresses call it
 * @param links how its output ports lead to the shared flows
 * @param wiredAt the line that wires an output port, even one that leads nowhere
 */
public record Listing(
    String name, Role role, List<SharedLink> links, Function<String, Optional<Location>> wiredAt) {

  /** What a flow is to the others. */
  public enum Role {
    FEED("Feed"),
    SHARED("Shared flow"),
    SERVICES("Shared services"),
    ALONE("Flow");

    final String title;

    Role(String title) {
      this.title = title;
    }
  }

  /** A flow outside a project. */
  public static Listing of(String name, Role role, List<SharedLink> links) {
    return new Listing(name, role, links, port -> Optional.empty());
  }

  /** A member, and the project that wires it if there is one. */
  public static Listing of(Member member, Optional<Project> project) {
    return new Listing(
        member.name(),
        roleOf(member),
        member.links(),
        port ->
            project
                .map(it -> it.originOfLink(member.template(), port))
                .filter(line -> line.line() > 0));
  }

  /** A member that is gone, and so leads nowhere. */
  public static Listing ofRemoved(Member member) {
    return of(member.name(), roleOf(member), List.of());
  }

  /** What a member is to the others. */
  public static Role roleOf(Member member) {
    return member.path().isEmpty()
        ? Role.SERVICES
        : member.isSharedFlow() ? Role.SHARED : Role.FEED;
  }
}
