package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.add;
import static io.flowstamp.adopt.Sketch.chain;
import static io.flowstamp.adopt.Sketch.group;
import static io.flowstamp.adopt.Sketch.id;
import static io.flowstamp.adopt.Sketch.link;
import static io.flowstamp.adopt.Sketch.processor;
import static io.flowstamp.adopt.Sketch.service;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies that differ in shape, and what a person would write for them. */
class ShapesTest extends LoadCopies {
  /** A branch for each table, and one step that they all lead to. */
  private static ObjectNode branches(
      String name, Function<String, ObjectNode> second, String... tables) {
    ObjectNode end = store();
    ObjectNode load = group("Load " + name, end);
    for (String table : tables) {
      ObjectNode get = get(table).put("name", "Get " + table);
      ObjectNode tag = second.apply(table);
      add(load, get, tag, link(get, tag), link(tag, end));
    }
    return load;
  }

  private static ObjectNode tag(String table) {
    return processor("UpdateAttribute", "Tag " + table, "table", table);
  }

  @Test
  void aStepThatSomeHaveIsBypassedByAField() throws IOException {
    assertThat(extract(plain("a"), audited("b"), plain("c"), audited("d"), plain("e"))).isOne();

    assertThat(file("feeds.csv")).isEqualTo("feedName,skipAudit\na,\nb,false\nc,\nd,false\ne,\n");
    assertThat(file("application.properties"))
        .isEqualTo("nifi.logmessage[audit].@bypass=${metadata.skipAudit:-true}\n");
    assertThat(file("flows/load.json")).contains("got ${metadata.feedName}");
  }

  @Test
  void aLastStepMayStandWhereOthersEnd() {
    ObjectNode ending = plain("a");
    ending.withArray("/processors/1/autoTerminatedRelationships").add("success");

    assertThat(extract(ending, chain("Load b", get("b"), store(), processor("LogMessage", "Log"))))
        .isOne();
  }

  @Test
  void stepsOfDifferentCopiesMeetInOneTemplate() {
    ObjectNode unzip = processor("CompressContent", "Unzip");
    ObjectNode[] copies = {
      chain("Load a", get("a"), unzip, tag("x"), store()),
      chain("Load b", get("b"), tag("x"), processor("LogMessage", "Log"), store()),
      chain("Load c", get("c"), tag("x"), store())
    };

    assertThat(extract(copies)).isOne();
  }

  @Test
  void anOptionalStepIsToldFromItsNamesakes() {
    ObjectNode twice =
        chain("Load a", get("a"), processor("PutFile", "Store", "Directory", "/copy"), store());

    assertThat(extract(twice, plain("b"))).isOne();
  }

  @Test
  void aConnectionThatSomeHaveIsLeftOutByAField() throws IOException {
    ObjectNode looped = plain("a");
    add(looped, link(looped.at("/processors/1"), looped.at("/processors/1"), "failure"));
    ObjectNode ending = plain("b");
    ending.withArray("/processors/1/autoTerminatedRelationships").add("failure");

    assertThat(extract(looped, ending)).isOne();
    assertThat(file("application.properties")).contains("nifi.connection[store->store].@present");
    assertThat(file("feeds.csv")).contains("nifi.putfile[store].@auto_terminate");
  }

  @Test
  void prioritizersAndRetriesAreColumnsOfTheFeedsThatDiffer() throws IOException {
    ObjectNode own = plain("c");
    own.withArray("/connections/0/prioritizers")
        .add("org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer");
    own.withArray("/processors/1/retriedRelationships").add("failure");

    assertThat(extract(plain("a"), plain("b"), own)).isOne();
    assertThat(file("feeds.csv"))
        .isEqualTo(
            """
            feedName,nifi.putfile[store].@retry,nifi.connection[get->store].@prioritizers
            a,,
            b,,
            c,failure,FirstInFirstOutPrioritizer
            """);
  }

  @Test
  void theQueuesOfAStepThatAFeedLacksAskItForNoField() {
    ObjectNode small = audited("a");
    small.withObject("/connections/1").put("backPressureObjectThreshold", 5);

    assertThat(extract(small, audited("b"), plain("c"))).isOne();
  }

  @Test
  void aKeyThatDiffersIsRenamedInWhicheverCopyIsTheModel() {
    ObjectNode[] copies = {plain("a"), audited("b")};
    copies[0].withObject("/processors/0/properties").put("link", "x");
    copies[1].withObject("/processors/0/properties").put("url", "x");

    assertThat(extract(copies)).isOne();
  }

  @Test
  void copiesWithOneFrontAndOtherEndsShareATemplate() {
    ObjectNode toKafka =
        chain(
            "Load a",
            get("a"),
            tag("x"),
            processor("SplitJson", "Split"),
            processor("PublishKafka", "Send"));
    ObjectNode toFile =
        chain(
            "Load b",
            get("b"),
            tag("x"),
            processor("SplitJson", "Split"),
            processor("MergeContent", "Merge"),
            store());
    toKafka.withArray("/processors/3/autoTerminatedRelationships").add("success");

    assertThat(extract(toKafka, toFile)).isOne();
  }

  @ParameterizedTest
  @CsvSource({"24, 1", "25, 2"})
  void shapesJoinUnlessTooManyValuesDiffer(int values, int templates) {
    ObjectNode[] copies = {plain("a"), audited("b")};
    for (int i = 0; i < values; i++) {
      copies[0].withObject("/processors/0/properties").put("Key " + i, "x".repeat(i + 1));
      copies[1].withObject("/processors/0/properties").put("Key " + i, "y".repeat(i + 1));
    }

    assertThat(extract(copies)).isEqualTo(templates);
  }

  @Test
  void aServiceSplitsNoTemplateWhetherItIsUsedOrNot() {
    ObjectNode ssl = service("SSLContext", "TLS");
    ObjectNode secure = add(plain("b"), ssl);
    secure.withObject("/processors/0/properties").put("SSL", id(ssl));

    assertThat(extract(add(plain("a"), service("Reader", "Spare")), secure, plain("c"))).isOne();
  }

  @Test
  void aCopyMayHoldAServiceWhoseNamesakeAnotherFindsAbove() {
    ObjectNode inside = service("Client", "Search", "Host", "a");
    ObjectNode above = service("Client", "Search", "Host", "b");
    ObjectNode holder = add(plain("a"), inside);
    ObjectNode finder = plain("b");
    holder.withObject("/processors/1/properties").put("Client", id(inside));
    finder.withObject("/processors/1/properties").put("Client", id(above));

    assertThat(extract(holder, finder, above)).isOne();
  }

  @Test
  void aRuleForACopysServiceReachesNoneThatASharedOneUses() {
    ObjectNode tls = service("SSLContext", "TLS");
    ObjectNode client = service("Client", "Search", "SSL", id(tls));
    ObjectNode[] copies = {add(plain("a"), service("SSLContext", "TLS")), plain("b")};
    Stream.of(copies)
        .forEach(it -> it.withObject("/processors/1/properties").put("Client", id(client)));

    assertThat(extract(copies[0], copies[1], tls, client)).isOne();
  }

  @Test
  void groupsFromOneVersionedFlowRepeatBesideOneThatWasEdited() throws IOException {
    ObjectNode versioned = plain("x");
    ObjectNode copy = group("Load all");
    for (String table : List.of("orders", "items", "stock", "edited")) {
      ObjectNode inner = versioned.deepCopy().put("name", table).put("identifier", "of " + table);
      inner.findParents("groupId").forEach(it -> ((ObjectNode) it).put("groupId", id(inner)));
      inner
          .findParents("groupIdentifier")
          .forEach(it -> ((ObjectNode) it).put("groupIdentifier", id(inner)));
      add(copy, inner);
    }
    add(copy.withObject("/processGroups/3"), processor("LogMessage", "Log"));

    assertThat(extract(copy)).isOne();
    assertThat(file("flows/load-all.json")).contains("[*]");
  }

  @Test
  void aRuleForOneTemplateReachesNoOther() throws IOException {
    ObjectNode other =
        chain("Load x", processor("ListenHTTP", "Listen"), processor("LogMessage", "Audit"));

    assertThat(extract(plain("a"), audited("b"), plain("c"), other)).isEqualTo(2);
    assertThat(file("feeds.csv")).contains("nifi.logmessage[audit].@bypass");
  }

  @Test
  void flowsWithLittleInCommonStayApart() {
    assertThat(
            extract(
                chain(
                    "Load a",
                    get("a"),
                    processor("SplitJson", "Split"),
                    processor("PutSQL", "Put"),
                    store()),
                chain(
                    "Load b",
                    get("b"),
                    processor("UnpackContent", "Open"),
                    processor("PutS3", "Put"),
                    store())))
        .isEqualTo(2);
  }

  @Test
  void branchesBecomeAListInTheTable() throws IOException {
    assertThat(
            extract(
                branches("shop", ShapesTest::tag, "orders", "items", "stock"),
                branches("web", ShapesTest::tag, "clicks")))
        .isOne();

    assertThat(file("feeds.csv"))
        .isEqualTo("feedName,tables\nshop,\"orders, items, stock\"\nweb,clicks\n");
    assertThat(file("flows/load.json"))
        .contains("Get ${metadata.tables[*]}")
        .containsOnlyOnce("GetFile");
  }

  @Test
  void branchesRepeatWithinOneCopyAndMayHaveFields() throws IOException {
    Function<String, ObjectNode> keyed =
        table -> processor("UpdateAttribute", "Tag", "table", table, "key", "k" + table.length());

    extract(branches("shop", keyed, "orders", "items", "fx"));

    assertThat(file("feeds/load_shop.yaml"))
        .contains("tables:\n- table: orders\n  key: k6\n- table: items\n");
  }

  /** Each branch has the empty text, but that for the shop's orders. */
  private static ObjectNode[] withOneOddBranch(@Nullable String odd, String... ofWeb) {
    Function<String, ObjectNode> empty =
        table -> processor("UpdateAttribute", "Tag " + table, "table", table, "month", "");
    ObjectNode shop = branches("shop", empty, "orders", "items", "stock", "leads");
    shop.withObject("/processors/2/properties").put("month", odd);
    return new ObjectNode[] {shop, branches("web", empty, ofWeb)};
  }

  @Test
  void anItemWithAValueWhereOthersHaveTheEmptyTextStaysInItsList() throws IOException {
    assertThat(extract(withOneOddBranch("May", "clicks", "views"))).isOne();

    assertThat(file("flows/load.json")).containsOnlyOnce("GetFile");
    assertThat(file("feeds/shop.yaml"))
        .contains("- orders\n", "- processorName: Tag orders\n  key: month\n  value: May\n");
  }

  @Test
  void aBranchThatNoItemCanGiveLeavesTheOthersTheirList() throws IOException {
    assertThat(extract(withOneOddBranch(null, "clicks", "views"))).isOne();
    assertThat(file("feeds.csv")).contains("\"items, stock, leads\"", "\"clicks, views\"");

    // The rules that leave that branch out must not reach a later item of its name.
    Path project = folder.resolve("project");
    Files.writeString(project.resolve("feeds.csv"), file("feeds.csv").replace("views", "orders"));
    Member web = Project.load(project).environment().inventory().feeds().get(1);
    assertThat(new String(web.stamp().bytes(), UTF_8)).contains("Get orders", "Tag orders");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "orders, clicks"})
  void anOddBranchIsNotTakenForItsNamesakeInAnotherCopy(String ofWeb) throws IOException {
    assertThat(extract(withOneOddBranch(null, ofWeb.split(", ", -1)))).isOne();
    assertThat(file("feeds.csv")).contains("\"items, stock, leads\"", ofWeb);
  }

  @Test
  void anItemsOwnRetriesAndPrioritizersAreRulesForItsCopy() throws IOException {
    ObjectNode[] copies = withOneOddBranch("", "clicks", "orders");
    copies[0].withArray("/processors/2/retriedRelationships").add("failure");
    copies[1]
        .withArray("/connections/0/prioritizers")
        .add("org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer");

    assertThat(extract(copies)).isOne();
    assertThat(file("feeds.csv"))
        .isEqualTo(
            """
            feedName,nifi.updateattribute[tag_orders].@retry,nifi.connection[get_clicks->tag_clicks].@prioritizers,tables
            shop,failure,,"orders, items, stock, leads"
            web,,FirstInFirstOutPrioritizer,"clicks, orders"
            """);
  }

  @Test
  void anOddBranchTakesNoItemAlongThatHasAValue() throws IOException {
    ObjectNode[] copies = withOneOddBranch(null, "clicks", "views");
    copies[1].withObject("/processors/2/properties").put("month", "May");

    assertThat(extract(copies)).isOne();
    assertThat(file("feeds/web.yaml")).contains("- clicks\n- views\n", "value: May");
  }

  @Test
  void anItemsExpressionsAndSecretsAreKeys() {
    variables.putAll(
        Map.of(
            "LOAD_SHOP_TAG_PASSWORD", "pw-orders-1",
            "LOAD_SHOP_TAG_PASSWORD_2", "pw-items-1",
            "LOAD_WEB_TAG_PASSWORD", "pw-clicks-1"));
    Function<String, ObjectNode> own =
        table ->
            Sketch.sensitive(
                processor(
                    "InvokeHTTP",
                    "Tag",
                    "URL",
                    "${" + table + ":trim()}",
                    "Password",
                    "pw-" + table + "-1"),
                "Password");

    assertThat(extract(branches("shop", own, "orders", "items"), branches("web", own, "clicks")))
        .isOne();
  }

  @Test
  void aRouterGetsARouteForEachItem() throws IOException {
    Function<List<String>, ObjectNode> routed =
        tables -> {
          ObjectNode route = processor("RouteOnAttribute", "Route");
          ObjectNode load = chain("Load of " + tables.get(0).length(), get("all"), route);
          for (String table : tables) {
            ObjectNode put = processor("PutFile", "Put " + table, "Directory", "/out/" + table);
            route.withObject("properties").put("is " + table, "${t:equals('" + table + "')}");
            add(load, put, link(route, put, "is " + table));
          }
          return load;
        };

    assertThat(
            extract(
                routed.apply(List.of("orders", "items", "stock")),
                routed.apply(List.of("ads", "views"))))
        .isOne();
    assertThat(file("feeds.csv")).contains("\"orders, items, stock\"", "\"ads, views\"");
  }

  @Test
  void branchesThatAllCopiesHaveAlikeStayInTheTemplate() throws IOException {
    extract(
        branches("eu", ShapesTest::tag, "a", "b", "c"),
        branches("us", ShapesTest::tag, "a", "b", "c"));

    assertThat(file("feeds.csv")).isEqualTo("feedName\neu\nus\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void manyCopiesGetAListIfTheirBranchesDiffer(boolean differ) throws IOException {
    ObjectNode[] copies = new ObjectNode[101];
    Arrays.setAll(
        copies, i -> branches("s" + i, ShapesTest::tag, "a", "b", differ ? "t" + i % 3 : "c"));

    assertThat(extract(copies)).isOne();
    assertThat(file("flows/load.json").contains("[*]")).isEqualTo(differ);
  }

  @Test
  void aGroupThatTemplatesShareIsAPart() throws IOException {
    Supplier<ObjectNode> alert =
        () ->
            chain(
                "Alert",
                processor("MonitorActivity", "Watch"),
                processor("PutEmail", "Mail", "To", "ops"));
    ObjectNode other =
        chain(
            "Load x",
            processor("ListenHTTP", "Listen"),
            processor("SplitJson", "Split"),
            processor("PutSQL", "Put"));

    assertThat(extract(add(audited("a"), alert.get()), add(other, alert.get()))).isEqualTo(2);

    assertThat(file("flows/parts/alert.json")).contains("PutEmail");
    assertThat(file("flows/load-a.json")).contains("Alert").doesNotContain("PutEmail");
  }

  @Test
  void variablesThatSomeHaveAreAListOfEachFeed() {
    ObjectNode own = plain("a");
    own.putObject("variables").put("zone", "eu").put("tier", "1");

    ObjectNode none = plain("b");
    none.putObject("variables");

    assertThat(extract(own, none)).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void noFieldIsOnlyWhiteSpace(int count) throws IOException {
    ObjectNode[] copies = new ObjectNode[count];
    for (int i = 0; i < count; i++) {
      String query = (i == 1 ? "\n" : "") + "select id, name\nfrom t" + i + "\nwhere id > 0";
      copies[i] = group("Load t" + i, processor("ExecuteSQL", "Read", "Query", query));
    }

    assertThat(extract(copies)).isOne();

    assertThat(file("flows/load.json"))
        .contains(
            count == 2 ? "\"${metadata.query}\"" : "\"select id, name\\nfrom ${metadata.feedName}");
  }

  static LongStream seeds() {
    return ExtractorPropertiesTest.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomCopiesOfARandomShapeComeBackFromOneTemplate(long seed) throws IOException {
    assertThat(extract(new RandomShapes(seed).copies(true, false))).isOne();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void copiesThatAreRoutedApartComeBackFromOneTemplate(long seed) throws IOException {
    assertThat(extract(new RandomShapes(seed).copies(true, true))).isOne();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void copiesComeBackHoweverTheyWereEdited(long seed) throws IOException {
    assertThat(extract(new RandomShapes(seed).copies(false, seed % 2 == 0))).isPositive();
  }
}
