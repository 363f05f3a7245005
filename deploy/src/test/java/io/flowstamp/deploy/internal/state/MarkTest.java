package io.flowstamp.deploy.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.deploy.internal.state.Mark.Origin;
import io.flowstamp.deploy.internal.state.Mark.Part;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Marks are stored on servers, so their text is held to the manual's. */
class MarkTest {
  private static final Mark MARK =
      new Mark(
          new Origin("acme & co]", "load", "misc/a", "p-1", false),
          "LLLLLL",
          Map.of(
              "same",
              new Part("g", "g", null, "AbbbCddd"),
              "going",
              new Part("g", "s", "", ""),
              "made",
              new Part("", "s", null, "")),
          Map.of("slot", "seal"),
          Set.of("agreed"),
          Set.of("processors/1"),
          true);

  @Test
  void aMarkFollowsPeoplesCommentsAndIsReadBackWhole() {
    String comments = MARK.onto("Ask sales.\n[flowstamp a:b:c:]");
    assertThat(comments)
        .isEqualTo(
            "Ask sales.\n[flowstamp 2 feed=misc/a template=load owner=acme%20%26%20co%5D parent=p-1 ran=yes"
                + " layout=LLLLLL parts=going:g:s:,made::s,same:g~AbbbCddd seals=slot:seal agreed=agreed owed=processors/1]");
    assertThat(Mark.in(comments)).contains(MARK);
    assertThat(Mark.without(comments)).isEqualTo("Ask sales.");
  }

  @Test
  void theMarksOfServicesStandSideBySideWithTheLock() {
    Mark pool = Mark.blank(new Origin("acme", "services", "Pool $1", "p-1", true));
    Mark cache = Mark.blank(new Origin("acme", "services", "Cache", "p-1", true));
    String comments =
        pool.owing(Set.of("processors/1")).onto(cache.onto(pool.onto("[flowstamp-run 1/1 me]")));
    assertThat(Mark.ofServices(comments))
        .containsExactly(cache, pool.owing(Set.of("processors/1")));
    assertThat(Mark.in(comments)).isEmpty();
    assertThat(cache.removedFrom(pool.removedFrom(comments))).isEqualTo("[flowstamp-run 1/1 me]");
  }

  @Test
  void aMarkThatSomebodyTypedIntoNamesNoOtherPathThanAComponents() {
    Mark mark =
        Mark.in(
                "[flowstamp 2 feed=100% parts=x,:, owed=../access/logout,processors/1?x,processors/2 odd]")
            .orElseThrow();
    assertThat(mark.origin().name()).isEqualTo("100%");
    assertThat(mark.owed()).containsExactly("processors/2");
  }
}
