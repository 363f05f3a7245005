package io.flowstamp.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The contract, and the handles that only the NiFi in memory has. */
class MemoryNifiTest extends NifiContract {
  @AutoClose private final MemoryNifi nifi = MemoryNifi.start();

  @Override
  protected NifiClient nifi() {
    return nifi;
  }

  private int addGroup(String name) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(nifi.url().resolve("/nifi-api/process-groups/root/process-groups"))
            .POST(BodyPublishers.ofString(Json.of("component", Map.of("name", name)).toString()))
            .build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.discarding()).statusCode();
  }

  @Test
  void requestsAreNotedAndMeetTheirFates() throws Exception {
    nifi.intercept(request -> request.body().contains("cut off") ? Fate.CUT_OFF : Fate.PASSED);
    assertThat(List.of(addGroup("passed"), addGroup("cut off"))).containsExactly(200, 401);
    nifi.intercept(request -> Fate.ANSWER_LOST);
    assertThatThrownBy(() -> addGroup("lost")).isInstanceOf(IOException.class);
    assertThat(nifi.get("/process-groups/root/process-groups").path("processGroups"))
        .map(it -> it.at("/component/name").asText())
        .containsExactly("passed", "lost");
    assertThat(nifi.takeRequests()).hasSize(3).allMatch(Request::writes);
    assertThat(nifi.takeRequests()).isEmpty();
  }

  @Test
  void aSnapshotIsRestoredAsOftenAsWanted() {
    Sketch flow = Workbench.generating("#{word}");
    flow.parameter("words", "word", "hello");
    nifi.importInto("/process-groups/root", "feed", flow.json());
    String make = nifi.pathOf("feed", "make");
    MemoryNifi.Snapshot stopped = nifi.snapshot();
    List<String> outline = nifi.outline("root");
    for (int round = 0; round < 2; round++) {
      nifi.setState(make, "RUNNING");
      assertThat(nifi.starts(make)).isOne();
      assertThat(nifi.outline("root"))
          .anyMatch(it -> it.matches("/feed/make PROCESSOR RUNNING .*=hello.*"));
      nifi.restore(stopped);
      assertThat(nifi.outline("root")).isEqualTo(outline);
    }
    assertThat(nifi.valueInUse(make, Workbench.TEXT)).contains("hello");
  }
}
