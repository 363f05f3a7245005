package io.flowstamp.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.check.Finding;
import io.flowstamp.project.internal.check.FlowCheck;
import io.flowstamp.project.internal.check.ProjectCheck;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code deploy} would refuse is found without a server, in a project and outside one. */
class ForetellingTest extends Folder {
  private static final Descriptors SERVER =
      Descriptors.parse(
          "manifest",
          json("""
              {'version': '2.3.0', 'bundles': [{'group': 'org.apache.nifi', 'version': '2.3.0',
                'artifact': 'nifi-standard-nar', 'componentManifest': {'processors': [
                {'type': '@PutFile', 'propertyDescriptors': {'Directory': {'name': 'Directory',
                    'expressionLanguageScope': 'FLOWFILE_ATTRIBUTES'}},
                  'supportedRelationships': [{'name': 'success'}, {'name': 'failure'}]},
                {'type': '@RouteOnAttribute', 'supportsDynamicProperties': true,
                  'propertyDescriptors': {'Routing Strategy': {'name': 'Routing Strategy'}},
                  'supportedRelationships': [{'name': 'unmatched'}]},
                {'type': '@LookupRecord',
                  'propertyDescriptors': {'routing-strategy': {'name': 'routing-strategy'}},
                  'supportedRelationships': [{'name': 'success'}, {'name': 'failure'}]}]}}]}""")
              .getBytes(UTF_8));

  private static String json(String text) {
    return text.replace('\'', '"').replace("@", "org.apache.nifi.processors.standard.");
  }

  @BeforeEach
  void start() {
    file("application.properties");
    file("feeds.csv", "feedName,templateName", "a,t", "b,t");
  }

  private void template(String name, String group, String beside) {
    file(
        "flows/" + name + ".json",
        json(
            "{'flowContents': {'identifier': 'g', 'name': '%s', %s}%s}"
                .formatted(name, group, beside)));
  }

  private static String store(String directory, String terminated) {
    return processor("PutFile", "'Directory': '" + directory + "'", terminated);
  }

  private static String processor(String type, String properties, String terminated) {
    return "'processors': [{'identifier': 'p', 'name': 'Step', 'type': '@%s', 'properties': {%s}, 'scheduledState': 'ENABLED', 'autoTerminatedRelationships': [%s]}]"
        .formatted(type, properties, terminated);
  }

  private List<Finding> check() {
    Environment environment = project("name: a").environment().withDescriptors(SERVER);
    List<Finding> ofProject = grave(ProjectCheck.run(List.of(environment), List.of()));
    FlowCheck flows =
        new FlowCheck(
            List.of(dir.resolve("flows")),
            FeedList.of(List.of(dir.resolve("feeds.csv"))),
            List.of(),
            SERVER,
            config -> FeedTemplate.builder(config).descriptors(SERVER));
    flows.profile("", () -> Config.load(dir.resolve("application.properties")));
    assertThat(messages(grave(flows.findings()))).isEqualTo(messages(ofProject));
    return ofProject;
  }

  private static List<Finding> grave(List<Finding> all) {
    return all.stream().filter(it -> it.problem().severity() != Severity.NOTE).toList();
  }

  private static List<String> messages(List<Finding> findings) {
    return findings.stream().map(it -> it.problem().message()).toList();
  }

  private void refuses(String reason, String... feeds) {
    assertThat(check())
        .singleElement()
        .satisfies(it -> assertThat(it.problem().message()).contains(reason))
        .satisfies(it -> assertThat(it.problem().isError()).isTrue())
        .satisfies(it -> assertThat(it.feeds()).containsExactly(feeds));
  }

  @Test
  void aLooseRelationshipCountsWhereTheProcessorIsNotDisabled() {
    template("t", store("/a", "'success'"), "");
    file("feeds.csv", "feedName,nifi.putfile.@enabled", "a,false", "b,", "c,true");
    refuses("its relationship \"failure\"", "b", "c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "RouteOnAttribute | 'big': 'x' | 'unmatched' | \"big\"",
        "RouteOnAttribute | 'big': 'x' | 'big' | \"unmatched\"",
        "LookupRecord | 'routing-strategy': 'route-to-matched-unmatched' | 'failure', 'matched' | \"unmatched\";"
      })
  void propertiesDecideWhichRelationshipsThereAre(
      String type, String properties, String terminated, String loose) {
    template("t", processor(type, properties, terminated), "");
    refuses("relationship " + loose, "a", "b");
  }

  @Test
  void aGroupWhosePartIsMissingCountsOnceIfItIsConnected() {
    String port = "'inputPorts': [{'identifier': 'in', 'name': 'in', 'scheduledState': 'ENABLED'}]";
    String way =
        "{'identifier': '%s', 'selectedRelationships': ['%1$s'], 'source': {'id': 'p', 'groupId': 'g'},"
            + " 'destination': {'id': 'in', 'groupId': 'r', 'type': 'INPUT_PORT'}}";
    template(
        "t",
        "%s, 'processGroups': [{'identifier': 'r', 'name': 'Report', %s}], 'connections': [%s, %s]"
            .formatted(store("/a", ""), port, way.formatted("success"), way.formatted("failure")),
        "");
    refuses("connected, but empty", "a", "b");

    file(
        "flows/parts/report.json",
        json(
            "{'flowContents': {'identifier': 'q', 'name': 'Report', %s, %s}}"
                .formatted(port, store("/b", "'success', 'failure'"))));
    assertThat(check()).isEmpty();
  }

  @Test
  void twoValuesForOneParameter() {
    String group = store("/#{p}", "'success', 'failure'") + ", 'parameterContextName': 'C'";
    String context =
        ", 'parameterContexts': {'C': {'name': 'C', 'parameters': [{'name': 'p', 'value': '%s'}]}}";
    template("t", group, context.formatted(1));
    template("u", group, context.formatted(1));
    file("feeds.csv", "feedName,templateName,nifi.parameter.p", "a,t,", "b,u,", "c,u,3");
    assertThat(check()).isEmpty();
    template("u", group, context.formatted(2));
    refuses("a gives it other values in this run, such as that of p", "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'parameters': [{'name': 'p', 'value': '${metadata.folder}'}] | that of p",
        "'inheritedParameterContexts': ['Base'] | what it inherits from"
      })
  void twoFeedsThatCallOneContextTheirOwn(String content, String aspect) {
    String own = "'${metadata.ownContext}'";
    template(
        "t",
        store("/#{p}", "'success', 'failure'") + ", 'parameterContextName': " + own,
        ", 'parameterContexts': {%s: {'name': %1$s, %s},".formatted(own, content)
            + " 'Base': {'name': 'Base', 'parameters': [{'name': 'p', 'value': '${metadata.folder}'}]}}");
    file("feeds.csv", "feedName,folder,ownContext", "a,/a,one", "b,/b,two");
    assertThat(check()).isEmpty();
    file("feeds.csv", "feedName,folder,ownContext", "a,/a,one", "b,/b,one");
    refuses("a gives it other values in this run, such as " + aspect, "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'processGroups': [{'identifier': 'e', 'name': 'E', 'versionedFlowCoordinates': {'version': 1}}] | deployed empty",
        "'inputPorts': [{'identifier': 'x', 'name': 'in'}, {'identifier': 'y', 'name': 'in'}] | two ports of one name",
        "'connections': [{'identifier': 'c', 'source': {'id': 'p'}, 'destination': {'id': 'q'}}] | its destination is not in the flow"
      })
  void whatNifiWouldRefuseOrDeployEmpty(String parts, String reason) {
    template("t", store("/a", "'success', 'failure'") + ", " + parts, "");
    refuses(reason, "a", "b");
  }

  @Test
  void aCharacterThatNifiDropsCountsForTheFeedThatHasIt() {
    template("t", store("/${metadata.x}", "'success', 'failure'"), "");
    file("feeds.csv", "feedName,x", "a,one", "b,t\u0001wo", "c,three");
    refuses("U+0001", "b");
    template("t", store("$${config.x}", "'success', 'failure'"), "");
    file("application.properties", "config.x=\\u0001");
    assertThat(check()).isEmpty();
  }

  @Test
  void aFeedWithTheNameOfACategory() {
    template("t", store("/a", "'success', 'failure'"), "");
    file("feeds.csv", "feedName,category", "sales,", "b,sales");
    refuses("sales is the category of sales/b too");
  }

  @Test
  void secretsForPlainHttp() {
    file(
        "flows/t.json",
        json(
            "{'flowContents': {'name': 't', 'processors': []}, 'parameterContexts': {'C': {'name': 'C', 'parameters': [{'name': 'p', 'sensitive': true}]}}}"));
    file("application.properties", "nifi.parameter.p=${DB_PASSWORD}");
    Project project =
        project(
            "name: a",
            "environments: {dev: {url: 'http://localhost:1'}, prod: {url: 'http://nifi.example.com'}}");
    assertThat(grave(ProjectCheck.run(project.environments(), List.of())))
        .singleElement()
        .satisfies(it -> assertThat(it.problem().message()).contains("plain HTTP"))
        .satisfies(it -> assertThat(it.profiles()).containsExactly("prod"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "feedName,cursr | ${metadata.cursor:-id} | did you mean cursor?",
        "feedName,source.tabel | ${metadata.source.table:-id} | did you mean source.table?",
        "feedName,cursor column | ${metadata.cursorColumn:-id} | did you mean cursorColumn?"
      })
  void aColumnThatMissesAPlaceholderWithADefault(String header, String value, String reason) {
    template("t", store(value, "'success', 'failure'"), "");
    file("feeds.csv", header, "a,", "b,x");
    refuses(reason, "b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "FEEDNAME,Cursor | ${metadata.cursor:-id} | x",
        "feedname,SOURCE.TABLE | ${metadata.source.table:-id} | x",
        "feedName,CATEGORY | ${metadata.category.name} | x",
        "feedName,host2 | ${metadata.host1:-id} | id",
        "feedName,ID,id | ${metadata.id:-none}${metadata.ID} | nonex",
        "feedName,Tables | ${metadata.table:-all}${metadata.tables} | allx"
      })
  void aHeaderIsReadInAnyCase(String header, String value, String result) {
    template("t", store(value, "'success', 'failure'"), "");
    file("feeds.csv", header, "a,x");
    assertThat(check()).isEmpty();
    Member feed = project("name: a").environment().inventory().feed("a");
    assertThat(feed.stamp().changes().get(0).after()).isEqualTo(result);
  }

  @ParameterizedTest
  @CsvSource({
    "application.properties, a=1, 2",
    "application.yaml, 'a: 1', 2",
    "feeds.csv, feedName, 2",
    "feeds.yaml, '- feedName: x', 2",
    "feeds.json, '[', 2",
    "flows/t.json, '{\"flowContents\": {', 2",
    "flows/u.xml, <template>, 2"
  })
  void anUnfinishedMergeInAnyFile(String name, String first, int line) {
    template("t", store("/a", "'success', 'failure'"), "");
    file(name, first, "<<<<<<< HEAD", "=======", ">>>>>>> other");
    assertThat(ProjectCheck.run(project("name: a").environments(), List.of()))
        .map(Finding::problem)
        .anySatisfy(
            it ->
                assertThat(it.origin() + it.message())
                    .contains(name + ":" + line, "unfinished merge"));
  }

  @Test
  void aKeyGivenTwiceInAFlow() {
    template("t", processor("PutFile", "'Directory': '/a', 'Directory': '/b'", ""), "");
    refuses("Directory is given twice");
    template("t", store("/a", "'success', 'failure'"), "");
    String entry = "<entry><key>Directory</key><value>/a</value></entry>";
    file(
        "flows/u.xml",
        "<template><snippet><processors><id>p</id><type>org.apache.nifi.processors.standard.PutFile</type>",
        "<config><properties>"
            + entry
            + entry
            + "</properties></config></processors></snippet></template>");
    assertThat(messages(check())).anyMatch(it -> it.contains("Directory is given twice"));
  }
}
