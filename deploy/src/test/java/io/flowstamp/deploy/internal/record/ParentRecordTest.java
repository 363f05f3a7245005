package io.flowstamp.deploy.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.deploy.internal.api.Bulletin;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.drift.OlderMarks;
import io.flowstamp.deploy.internal.record.Applied.Build;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.ParentRecord.Label;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class ParentRecordTest {
  private static final String URL = "postgresql://etl:Hunter2x9@db/sales";
  private static final Origin ORIGIN =
      new Origin(FlowId.flow("sales/orders"), "acme & co]", "load", "p-1");
  private static final ComponentRef LIST = new ComponentRef(Sort.PROCESSOR, "list-1");
  private static final Definition DEFINITION =
      new Definition(
          Map.of(
              "k",
              new Applied(
                  new Build("g:a:1", Map.of("Size", "10")),
                  Map.of("name", "a"),
                  Map.of("name", "b"),
                  Map.of())),
          "layout",
          Map.of("slot", "seal"),
          "key",
          Set.of("agreed"),
          Set.of("read"));
  private static final Entry ENTRY =
      new Entry(
          ORIGIN,
          "g-1",
          Life.RETIRING,
          DEFINITION,
          new Running(true, Set.of(LIST), Set.of(LIST), List.of("held"), ""),
          new Provenance(
              "prod",
              "team/ingest",
              "c0ffee",
              7,
              "2.3.0",
              9,
              Map.of("node", new Bulletin.Last(4, 5))),
          Set.of(LIST),
          null);

  /** A page of format 3. Servers keep these, so every later release has to read it. */
  private static final String STORED =
      """
      H4sIAAAAAAAA/31RTU/DMAz9K1MOnMrW8SFE7wjtwmFwm3rwWrdYS+MqSTfGlP+OnQokJMQltd/zx/Prxewnsm0w1e\
      4ioWstmsr0FVRrU5gWO5hsFPZiXulTqXVpUqoLgy56wrmvs3wSKoDFsGLfog/SzCeHXmBoBlxcLRquBYw4jBaiTrIM\
      rSC952nUnde60VKn3PbpbbPdvDzPGshRJHaqouFhZCfLs6aDPvkAU5Uyio6YqxwMOgVMKkzAX9heMYcfUbCUJLZw5i\
      mqnjnQDrB5fLCshObadcCzZPoWBnqPKFt335FY4hGykTkwtXR4kNXRTyhDI/g4d4yeGwyBfVhZClHurtWtf8h3tJnM\
      3zrf1Gq5UbU8+QZVLrojeXaDuCOUDFJ7R/BzHhGGFbkeg94oPg6kcFN2HeIPkiU+iEPUkbA3y9tlqedK6WMhVluLkV\
      x2x3Era3d3xX2dfcQu8lF//d9XpDp9Afvv/3JtAgAA""";

  private static Label label(List<Entry> entries) {
    return new Label("l-1", Tree.of(ParentRecord.in("p-1", List.of()).with(entries).style()));
  }

  private static Entry holding(Map<String, String> values) {
    return ENTRY.with(
        Definition.NONE.with(Map.of("k", new Applied(Build.NONE, values, values, null))));
  }

  @Test
  void aStoredPageIsReadWhole() {

    assertThat(PageCodec.read(STORED, "p-1")).containsExactly(ENTRY);
  }

  @Test
  void manyEntriesComeBackInTheirOrder() {
    List<Entry> entries =
        IntStream.range(0, 120)
            .mapToObj(i -> ENTRY.with(ORIGIN.named(FlowId.flow("f" + i))).in("g" + i))
            .toList();
    assertThat(ParentRecord.in("p-1", List.of(label(entries))).entries())
        .containsExactlyElementsOf(entries);
  }

  @Test
  void aTrialComesBack() {
    Trial trial =
        new Trial(
            Tree.of(Map.of("a", List.of(1))),
            DEFINITION,
            ENTRY.provenance(),
            Map.of("a", "failing"),
            Duration.ofSeconds(3),
            "worse");
    Trial read = PageCodec.read(PageCodec.write(List.of(ENTRY.on(trial))), "p-1").get(0).trial();
    assertThat(read).usingRecursiveComparison().ignoringFields("before").isEqualTo(trial);
    assertThat(read.before().render()).isEqualTo("{\"a\":[1]}");
  }

  @Test
  void whatReportsWouldMaskAndWhatIsLongIsKeptOnlyAsAFingerprint() throws IOException {
    String script = "x".repeat(5_000);
    Map<String, String> values =
        Map.of("property URL", URL, "property Script", script, "property Folder", "/in");
    String page = PageCodec.write(List.of(holding(values)));
    assertThat(new String(Limits.gunzip("page", Base64.getDecoder().decode(page)), UTF_8))
        .contains("/in")
        .doesNotContain("Hunter2", "xxxx");
    Applied read = PageCodec.read(page, "p-1").get(0).definition().components().get("k");
    assertThat(read.left(values)).isTrue();
    assertThat(read.saw("property URL", URL + "2")).isFalse();
    assertThat(read.saw("property Script", script + "x")).isFalse();
  }

  @Test
  void aPastedOrSpoiltLabelIsNoRecordAndThatOfALaterReleaseIsRefused() {
    Label label = label(List.of(ENTRY));
    assertThat(ParentRecord.in("p-2", List.of(label)).label()).isEmpty();
    Label spoilt = new Label("l-1", label.style().with("flowstamp-page-0", Tree.of("H4sI")));
    assertThat(ParentRecord.in("p-1", List.of(spoilt)).entries()).isEmpty();
    Label later = new Label("l-1", label.style().with("flowstamp-format", Tree.of("4")));
    assertThatThrownBy(() -> ParentRecord.in("p-1", List.of(later)))
        .hasMessageContaining("a later release");
  }

  @Test
  void theLineReplacesAnOlderMarkAndIsNeverLongerThan200Characters() {
    String signed = Marks.signed("Ask sales.\n[flowstamp a:b:c:]", ORIGIN);
    assertThat(signed)
        .isEqualTo(
            "Ask sales.\n[flowstamp 3 feed=sales/orders template=load owner=acme%20%26%20co%5D parent=p-1]");
    assertThat(Marks.own(signed).flatMap(Mark::origin)).contains(ORIGIN);
    assertThat(Marks.without(signed)).isEqualTo("Ask sales.");
    assertThat(Marks.signed("", ORIGIN.named(FlowId.flow("é".repeat(300)))))
        .hasSizeLessThanOrEqualTo(200);
  }

  @Test
  void aSharedServiceOnlyLosesItsOwnMarkFromTheParentsComments() {
    Origin pool = ORIGIN.named(FlowId.service("Pool"));
    assertThat(
            Marks.signed(
                "[flowstamp-run 1/1 me]\n[flowstamp 2 service=Pool]\n[flowstamp 2 service=Cache]",
                pool))
        .isEqualTo("[flowstamp-run 1/1 me]\n[flowstamp 2 service=Cache]");
  }

  @Test
  void whatSomebodyTypedIntoAMarkAimsNoRequestElsewhere() {
    Mark mark =
        Marks.own(
                "[flowstamp 2 feed=100% parts=x,:, owed=../access/logout,processors/1?x,processors/2 odd]")
            .orElseThrow();
    assertThat(mark.get("feed")).isEqualTo("100%");
    assertThat(OlderMarks.owed(mark)).containsExactly(new ComponentRef(Sort.PROCESSOR, "2"));
  }

  @Test
  void aPageThatIsTooLargeIsNeitherWrittenNorTakenForLost() throws IOException {
    Trial trial =
        new Trial(
            Tree.of("x".repeat(Limits.FILE_BYTES / 50)),
            DEFINITION,
            ENTRY.provenance(),
            Map.of(),
            Duration.ZERO,
            "");
    assertThatThrownBy(() -> PageCodec.write(Collections.nCopies(50, ENTRY.on(trial))))
        .hasMessageContaining("fewer feeds in a wave");
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(page)) {
      out.write(new byte[Limits.FILE_BYTES + 1]);
    }
    assertThatThrownBy(
            () -> PageCodec.read(Base64.getEncoder().encodeToString(page.toByteArray()), "p-1"))
        .hasMessageContaining("64 MB");
  }
}
