package io.flowstamp.review;

import static io.flowstamp.review.Repo.LIST_FILE;
import static io.flowstamp.review.Repo.group;
import static io.flowstamp.review.Repo.link;
import static io.flowstamp.review.Repo.processor;
import static io.flowstamp.review.Repo.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.review.Repo.Part;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaskedNamesTest {
  private static final String LOAD = "flows/load.json";

  @Test
  void aCredentialInANameIsMaskedWhereverTheNameStands(@TempDir Path dir) {
    Repo base = Repo.in(dir.resolve("base"));
    Repo head = Repo.in(dir.resolve("head"));
    String url = " sftp://me:hunter22@host";
    Part from = put("From", "/a");
    Part one = put("One" + url, "/a");
    Part two = put("Two" + url, "/a");
    Part moved = put("Moved", "/a");
    Part link = link(from, one);
    base.flow(
        LOAD,
        group(
            "Load",
            processor(LIST_FILE, "List" + url, Map.of("Input Directory", "/1", url, "1")),
            group("Old" + url, moved, from, one, two, link),
            group("New" + url)));
    head.flow(
        LOAD,
        group(
            "Load",
            processor(LIST_FILE, "List" + url, Map.of("Input Directory", "/2", url, "2")),
            group("Old" + url, from, one, two, link.with("destination", Map.of("id", two.id()))),
            group("New" + url, moved)));

    Review review = head.against(base);

    assertThat(review.text())
        .contains("clear the state of ListFile \"List sftp://me:********@host\"")
        .doesNotContain("hunter22");
    assertThat(review.differences().toString()).doesNotContain("hunter22");
  }
}
