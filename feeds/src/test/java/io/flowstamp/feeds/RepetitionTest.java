package io.flowstamp.feeds;

import static io.flowstamp.feeds.Canvas.errors;
import static io.flowstamp.feeds.Canvas.feed;
import static io.flowstamp.feeds.Canvas.id;
import static io.flowstamp.feeds.Canvas.links;
import static io.flowstamp.feeds.Canvas.named;
import static io.flowstamp.feeds.Canvas.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Option;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepetitionTest {
  private static final String T = "${metadata.tables[*]}";
  private static final String GET = "Get " + T;
  private static final String TAG = "Tag " + T;

  private static Canvas branches() {
    return new Canvas("T")
        .processor(GET, "GetFile", "Input Directory", "/in/" + T)
        .processor(TAG, "UpdateAttribute", "table", T)
        .processor("Log", "LogAttribute")
        .link(GET, TAG)
        .link(TAG, "Log");
  }

  @Test
  void joinsItemToItemAndFansIn() {
    StampedFlow flow = branches().compile().stamp(feed("'tables': ['x', 'y']"));
    assertThat(links(flow)).containsExactly("Get x>Tag x", "Get y>Tag y", "Tag x>Log", "Tag y>Log");
    Element second = named(read(flow), "Get y");
    assertThat(second.properties()).containsEntry("Input Directory", "/in/y");
    assertThat(second.json().get("position").render()).isEqualTo("{\"x\":424.0,\"y\":0}");
    assertThat(new String(flow.bytes(), UTF_8)).doesNotContain("${");
  }

  @Test
  void identifiersComeFromTheItemAndNeverChange() {
    FeedTemplate template = branches().compile();
    for (String tables : List.of("['x', 'y']", "' y, w,'", "['y']")) {
      assertThat(named(read(template.stamp(feed("'tables': " + tables))), "Get y").identifier())
          .isEqualTo("c8db214d-acea-817e-b460-b6c47f4ec80c");
    }
  }

  @Test
  void tellsTheOriginOfEachElementAndTheCauseOfEachValue() {
    StampedFlow flow = branches().compile().stamp(feed("'tables': 'x,y'"));
    String copy = named(read(flow), "Get y").identifier();
    assertThat(flow.origin(copy))
        .hasValue(new Origin("t.json", id(GET), Map.of("metadata.tables[*]", "y")));
    assertThat(flow.origin(id("Log"))).hasValue(new Origin("t.json", id("Log"), Map.of()));
    Change cause = flow.cause(copy, "Input Directory").orElseThrow();
    assertThat(cause.place()).isEqualTo("T / GetFile \"Get y\" / Input Directory");
    List<String> lines = new String(branches().bytes(), UTF_8).lines().toList();
    assertThat(lines.get(cause.source().origin().line() - 1)).contains("/in/" + T);
  }

  @Test
  void anEmptyListOrCellGivesNothing(@TempDir Path folder) throws IOException {
    FeedTemplate template = branches().compile();
    Path list = Files.writeString(folder.resolve("feeds.csv"), "feedName,tables\nf,\n");
    try (Stream<FeedEntry> rows = FeedList.of(List.of(list)).stream()) {
      for (Feed feed : List.of(feed("'tables': []"), rows.toList().get(0).feed())) {
        assertThat(read(template.stamp(feed)).top().children())
            .extracting(Element::name)
            .containsExactly("Log");
      }
    }
  }

  @Test
  void refusesListsThatTellNoItemsApart() {
    FeedTemplate template = branches().compile();
    assertThat(errors(template.stamp(feed("'tables': 'x,y,x'"))))
        .contains("item 3 of metadata.tables is the same as item 1;");
    assertThat(errors(template.stamp(feed("'tables': [{'token': 'hush'}, {'token': 'hush'}]"))))
        .contains("the first value of item 2 of metadata.tables is the same as that of item 1;")
        .doesNotContain("hush");
    assertThat(errors(template.stamp(feed("'tables': ['x', '']"))))
        .contains("item 2 of metadata.tables is empty");
    assertThat(errors(template.stamp(feed("'tabels': 'x'"))))
        .contains("which the feed lacks", "metadata.tabels");
    assertThat(errors(template.stamp(feed("'tables': {'a': 1}")))).contains("must be a list");
    String many = IntStream.range(0, 2_501).mapToObj(i -> "t" + i).collect(Collectors.joining(","));
    assertThat(errors(template.stamp(feed("'tables': '" + many + "'"))))
        .contains("limit of 10,000");
  }

  @Test
  void anItemThatNamesACopyMustBeAText() {
    for (String item : List.of("{'name': 'y'}", "['y', 'z']")) {
      assertThat(errors(branches().compile().stamp(feed("'tables': ['x', " + item + "]"))))
          .contains("item 2 of metadata.tables must be a text");
    }
  }

  @Test
  void aRulePicksAllCopiesOrOneAndMayReadTheItem() {
    FeedTemplate template =
        branches()
            .compile(
                "nifi.getfile[get y].input_directory",
                "/own",
                "nifi.getfile[t/" + GET + "].input_directory",
                "${config.dir}",
                "config.dir",
                "/all/" + T,
                "nifi.updateattribute[tag z].@bypass",
                "true",
                "nifi.connection[get x->tag x].@back_pressure_count",
                "5");
    StampedFlow stamped = template.stamp(feed("'tables': 'x,y,z'"));
    FlowDefinition flow = read(stamped);
    assertThat(
            Stream.of("x", "y", "z")
                .map(it -> named(flow, "Get " + it).properties().get("Input Directory")))
        .containsExactly("/all/x", "/own", "/all/z");
    assertThat(links(stamped)).contains("Get z>Log", "Get x>Tag x");
    assertThat(flow.all(Sort.CONNECTION).get(0).json().get("backPressureObjectThreshold").text())
        .isEqualTo("5");
  }

  @Test
  void aFeedsScheduleReachesEveryCopyOfItsInput() {
    FlowDefinition flow =
        read(
            branches()
                .compile()
                .stamp(feed("'tables': 'x,y', 'schedule': {'schedulingPeriod': '5 min'}")));
    assertThat(
            Stream.of("Get x", "Get y")
                .map(it -> named(flow, it).json().get("schedulingPeriod").text()))
        .containsOnly("5 min");
  }

  @Test
  void repeatsAPropertyWithItsRelationship() {
    Canvas canvas =
        new Canvas("T")
            .processor("Route", "RouteOnAttribute", T, "${table:equals('" + T + "')}")
            .processor(TAG, "UpdateAttribute")
            .processor("Count", "LogAttribute")
            .link("Route", TAG, T)
            .link("Route", "Count", T);
    FlowDefinition flow =
        read(
            canvas
                .compile("nifi.routeonattribute[route].y", "true")
                .stamp(feed("'tables': 'x,y'")));
    assertThat(named(flow, "Route").properties())
        .isEqualTo(Map.of("x", "${table:equals('x')}", "y", "true"));
    assertThat(flow.all(Sort.CONNECTION))
        .extracting(
            it ->
                it.json().get("selectedRelationships").render()
                    + ">"
                    + flow.destination(it).orElseThrow().name())
        .containsExactly("x>Tag x", "y>Tag y", "x,y>Count");
    assertThat(links(canvas.compile().stamp(feed("'tables': []")))).isEmpty();
  }

  @Test
  void anItemStaysTextInNamesKeysAndRelationships() {
    String item = "a\\\"${b}#{c}$$[*]";
    Canvas canvas =
        new Canvas("T")
            .processor("Route", "RouteOnAttribute", T, "true")
            .processor(T, "PutFile")
            .link("Route", T, T);
    FlowDefinition flow =
        read(canvas.compile().stamp(Feed.of(Map.of("tables", List.of(item, "z")))));
    assertThat(named(flow, "Route").properties()).containsOnlyKeys(item, "z");
    Element link = flow.all(Sort.CONNECTION).get(0);
    assertThat(link.json().get("selectedRelationships").render()).isEqualTo(item);
    assertThat(flow.destination(link).orElseThrow().name()).isEqualTo(item);
  }

  @Test
  void nestsListsAndKeepsEachCopyWithItsService() {
    String db = "${metadata.dbs[*].name}";
    String read = "Read ${metadata.dbs[*].tables[*]}";
    Canvas inner =
        new Canvas("Load " + db)
            .processor(
                read,
                "Query",
                "Pool",
                id("Pool " + db),
                "Table",
                db + ".${metadata.dbs[*].tables[*]}")
            .with("outputPorts", "out")
            .link(read, "out");
    Canvas canvas =
        new Canvas("T")
            .service("Pool " + db)
            .group(inner)
            .processor("Log", "LogAttribute")
            .link("out", "Log");
    StampedFlow stamped =
        canvas
            .compile()
            .stamp(feed("'dbs': [{'name': 'a', 'tables': 'x,y'}, {'name': 'b', 'tables': ['z']}]"));
    FlowDefinition flow = read(stamped);
    assertThat(links(stamped))
        .containsExactlyInAnyOrder("Read x>out", "Read y>out", "Read z>out", "out>Log", "out>Log");
    assertThat(named(flow, "Read z").properties())
        .isEqualTo(Map.of("Pool", named(flow, "Pool b").identifier(), "Table", "b.z"));
    assertThat(flow.elements()).extracting(Element::identifier).doesNotHaveDuplicates();
  }

  @Test
  void aRuleNamesTheCopyOfAService() {
    Canvas canvas =
        new Canvas("T")
            .service("Pool " + T)
            .service("Other")
            .processor(GET, "Query", "Pool", id("Other"));
    FlowDefinition flow =
        read(canvas.compile("nifi.query.pool", "Pool " + T).stamp(feed("'tables': 'x,y'")));
    assertThat(named(flow, "Get y").properties())
        .containsEntry("Pool", named(flow, "Pool y").identifier());
  }

  @Test
  void refusesWhatHasNoItem() {
    Feed feed = feed("'tables': 'x,y', 'others': 'z'");
    assertThat(errors(branches().processor("One", "PutFile", "Directory", T).compile().stamp(feed)))
        .contains("\"One\" / Directory", "[*] is an item only in what is repeated");
    Canvas single =
        new Canvas("T").service("Pool " + T).processor("One", "Query", "Pool", id("Pool " + T));
    assertThat(errors(single.compile().stamp(feed))).contains("t.json:", "no telling which copy");
    String other = "Put ${metadata.others[*]}";
    assertThatThrownBy(() -> branches().processor(other, "PutFile").link(TAG, other).compile())
        .hasMessageContaining("put a funnel between them");
    assertThat(
            errors(
                Canvas.builder().with(Option.SHARED).compile("t.json", branches().bytes()).stamp()))
        .contains("which has no items");
  }

  @Test
  void aProblemNamesItsCopy() {
    Canvas canvas =
        new Canvas("T")
            .processor(
                "Get ${metadata.tables[*].name}", "GetFile", "Dir", "${metadata.tables[*].dir}");
    assertThat(
            errors(
                canvas
                    .compile()
                    .stamp(feed("'tables': [{'name': 'x', 'dir': '/'}, {'name': 'y'}]"))))
        .contains("\"Get y\" / Dir", "no field metadata.tables[1].dir")
        .doesNotContain("Get x");
  }

  @Test
  void aNewItemIsNeverPairedWithOneThatWasRemoved() {
    Canvas inGroups =
        new Canvas("T")
            .processor("Make", "GenerateFlowFile")
            .group(
                new Canvas("Load " + T)
                    .with("inputPorts", "in")
                    .processor("Put", "PutFile")
                    .link("in", "Put"))
            .link("Make", "in");
    Canvas namesakes =
        new Canvas("T").processor("${metadata.tables[*].name:-List}", "ListFile", "Dir", T);
    for (Canvas canvas : List.of(branches(), inGroups, namesakes)) {
      FeedTemplate template = canvas.compile();
      StampedFlow now = template.stamp(feed("'tables': 'c,b'"));
      Pairing pairing = Pairing.of(read(template.stamp(feed("'tables': 'a,b'"))), read(now));
      assertThat(pairing.after().elements())
          .allSatisfy(
              it ->
                  assertThat(pairing.before(it).isEmpty())
                      .isEqualTo(
                          now.origin(it.identifier()).orElseThrow().items().containsValue("c")));
    }
  }

  @Test
  void copiesThatWereTakenOverArePairedByWhatTellsThemApart() {
    Canvas byHand = new Canvas("T");
    for (String table : List.of("a", "b")) {
      byHand
          .processor("List", "ListFile", "Dir", table, "Batch", "1")
          .last("processors")
          .put("identifier", table);
    }
    Canvas template =
        new Canvas("T")
            .processor("${metadata.tables[*].name:-List}", "ListFile", "Dir", T, "Batch", "2");
    Pairing pairing =
        Pairing.of(
            read(byHand.compile().stamp()),
            read(template.compile().stamp(feed("'tables': 'c,b'"))));
    assertThat(pairing.after().all(Sort.PROCESSOR))
        .extracting(it -> pairing.before(it).map(Element::identifier).orElse("new"))
        .containsExactly("new", "b");
  }

  @Test
  void repeatsAFunnelThatHasTheListInItsName() {
    FlowDefinition flow =
        read(
            branches()
                .with("funnels", T)
                .link(GET, T, "failure")
                .compile()
                .stamp(feed("'tables': 'x,y'")));
    assertThat(flow.all(Sort.FUNNEL)).hasSize(2).allMatch(it -> it.json().get("name").isNothing());
  }

  @Test
  void repeatsInBothSortsOfXmlAndInAnyEncoding() throws IOException {
    String template =
        """
        <?xml version="1.0" encoding="UTF-16"?>
        <template><name>T</name><snippet>
          <connections><id>c</id><source><id>r</id></source><destination><id>p</id></destination>
            <selectedRelationships>@</selectedRelationships></connections>
          <processors><id>r</id><name>Route</name><type>a.RouteOnAttribute</type><config><properties>
            <entry><key>@</key><value>is @</value></entry></properties></config>
            <relationships><autoTerminate>false</autoTerminate><name>@</name></relationships></processors>
          <processors><id>p</id><position><x>0</x><y>9</y></position><name>Put @</name><type>a.PutFile</type></processors>
        </snippet></template>""";
    String server =
        """
        <flowController><rootGroup><id>g</id><name>T</name>
          <processor><id>r</id><name>Route</name><class>a.RouteOnAttribute</class>
            <property><name>@</name><value>is @</value></property></processor>
          <processor><id>p</id><name>Put @</name><position x="0" y="9"/><class>a.PutFile</class></processor>
          <connection><id>c</id><sourceId>r</sourceId><destinationId>p</destinationId><relationship>@</relationship></connection>
        </rootGroup></flowController>""";
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(server.replace("@", T).getBytes(UTF_8));
    }
    for (byte[] xml :
        List.of(template.replace("@", T).getBytes(StandardCharsets.UTF_16), zipped.toByteArray())) {
      for (boolean toJson : List.of(false, true)) {
        StampedFlow stamped =
            Canvas.builder().toJson(toJson).compile("t.xml", xml).stamp(feed("'tables': 'x,<é>'"));
        FlowDefinition flow = read(stamped);
        assertThat(links(stamped)).containsExactly("Route>Put x", "Route>Put <é>");
        assertThat(named(flow, "Route").properties())
            .isEqualTo(Map.of("x", "is x", "<é>", "is <é>"));
        assertThat(named(flow, "Put <é>").json().get("position").get("x").text())
            .isEqualTo("424.0");
        assertThat(flow.all(Sort.CONNECTION).get(1).json().get("selectedRelationships").render())
            .isEqualTo("<é>");
      }
    }
  }

  @Property(tries = 100, seed = "23")
  void thePlanThatFeedsShareGivesWhatTheirOwnWould(
      @ForAll @Size(max = 5)
          Set<@StringLength(min = 1, max = 4) @Chars({'a', 'B', '$', '{', '}', '"', 'é'}) String>
              tables,
      @ForAll boolean bypass) {
    FeedTemplate template =
        new Canvas("T")
            .processor("Route", "UpdateAttribute", T, "${metadata.feedName} " + T)
            .processor("Put " + T, "PutFile")
            .processor("Last " + T, "Wait")
            .link("Route", "Put " + T, T)
            .link("Put " + T, "Last " + T)
            .compile("nifi.putfile.@bypass", String.valueOf(bypass));
    StampedFlow flow = template.stamp(Feed.of(Map.of("feedName", "f", "tables", tables)));
    assertThat(flow.bytes())
        .isEqualTo(flow.template().splicer().splice(flow.resolution(), "f").bytes());
  }
}
