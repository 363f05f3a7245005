package io.flowstamp.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.memory.Fate;
import io.flowstamp.memory.MemoryNifi;
import io.flowstamp.memory.Request;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.project.Environment;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** More new feeds than one upload takes arrive side by side, and yet each once and in its place. */
class ManyNewFeedsTest {
  private static final List<String> NAMES =
      IntStream.range(10, 53).mapToObj(it -> "feed" + it).toList();

  @AutoClose private final MemoryNifi nifi = MemoryNifi.start();
  private final Deployer deployer = Deployer.to(NifiServer.at(nifi.url().toString()));
  private Environment environment;

  @BeforeEach
  void write(@TempDir Path dir) {
    WiredProject project = new WiredProject(dir);
    project.feeds.clear();
    NAMES.forEach(name -> project.feeds.add(name + ",sales,"));
    environment = project.save();
  }

  private static boolean uploads(Request request, String feed) {
    return request.path().endsWith("/import") && request.body().contains('"' + feed + '"');
  }

  /** The names of the category's groups, row by row. */
  private List<String> onTheCanvas() {
    return nifi.get(nifi.pathOf(WiredProject.PARENT, "sales") + "/process-groups")
        .path("processGroups")
        .valueStream()
        .map(it -> it.path("component"))
        .sorted(
            Comparator.comparingInt((JsonNode it) -> it.at("/position/y").asInt())
                .thenComparingInt(it -> it.at("/position/x").asInt()))
        .map(it -> it.path("name").asText())
        .toList();
  }

  @Test
  void theyStandInTheOrderOfTheList() {
    assertThat(deployer.deploy(environment)).noneMatch(Outcome::failed);

    assertThat(nifi.takeRequests()).filteredOn(it -> it.path().equals("/snippets")).hasSize(3);
    assertThat(onTheCanvas()).isEqualTo(NAMES);
  }

  @Test
  void oneThatNifiRefusesKeepsNoOtherOut() {
    nifi.intercept(it -> uploads(it, "feed33") ? Fate.refused(400) : Fate.PASSED);

    assertThat(deployer.deploy(environment))
        .filteredOn(Outcome::failed)
        .singleElement()
        .asString()
        .contains("feed33");
    assertThat(onTheCanvas()).hasSize(NAMES.size() - 1).doesNotHaveDuplicates();
  }

  @Test
  void theNextRunCompletesOneThatWasCutOffAmidItsUploads() {
    AtomicBoolean cut = new AtomicBoolean();
    nifi.intercept(
        it -> {
          // Its claim on the parent is let go, or the next run would wait.
          boolean lost = cut.get() && it.writes() && !it.path().matches("/process-groups/[^/]+");
          cut.compareAndSet(false, uploads(it, "feed52"));
          return lost ? Fate.CUT_OFF : Fate.PASSED;
        });
    assertThatThrownBy(() -> deployer.deploy(environment)).isInstanceOf(FlowstampException.class);
    assertThat(onTheCanvas()).anyMatch(it -> it.startsWith("flowstamp upload"));
    nifi.intercept(it -> Fate.PASSED);

    assertThat(deployer.deploy(environment)).noneMatch(Outcome::failed);

    assertThat(onTheCanvas()).containsExactlyInAnyOrderElementsOf(NAMES);
  }
}
