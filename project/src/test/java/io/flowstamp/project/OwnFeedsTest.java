package io.flowstamp.project;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.problem.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnFeedsTest extends Folder {
  @BeforeEach
  void listFeeds() {
    flow("flows/load.json", "/${metadata.folder}/${config.zone}/${metadata.feedName}");
    file("application.properties", "config.zone=eu");
    file(
        "feeds.csv",
        "feedName,category,folder",
        "Orders,sales,one",
        "leads,sales,two",
        "shard1,web,three");
  }

  private Inventory in(String environment) {
    return project("name: a", "environments: {dev: {}, prod: {}}")
        .environment(environment)
        .inventory();
  }

  private static List<String> folders(Inventory inventory) {
    assertThat(inventory.problems()).isEmpty();
    return inventory.feeds().stream().map(it -> it.stamp().changes().get(0).after()).toList();
  }

  @Test
  void aRowChangesAddsOrLeavesOutAFeedInItsEnvironmentAlone() {
    file(
        "feeds-prod.csv",
        "FEEDNAME,Folder,CONFIG.ZONE,Deploy.State",
        "orders,,us,",
        "leads,,,absent",
        "shard1,big,,",
        "shard2,new,,");
    assertThat(folders(in("dev")))
        .containsExactly("/one/eu/Orders", "/two/eu/leads", "/three/eu/shard1");
    assertThat(folders(in("prod")))
        .containsExactly("/one/us/Orders", "/big/eu/shard1", "/new/eu/shard2");
    assertThat(in("prod").isComplete()).isTrue();
  }

  @Test
  void eachValueKnowsItsFile() {
    file("feeds-prod/orders.yaml", "feedName: orders", "folder: ~", "config:", "  config.zone: us");
    Member orders = in("prod").feed("orders");
    String own = dir.resolve("feeds-prod/orders.yaml").toString();
    assertThat(orders.origin()).isEqualTo(Location.of(dir.resolve("feeds.csv").toString(), 2));
    assertThat(orders.ownOrigin()).contains(Location.of(own, 1));
    assertThat(in("prod").feed("leads").ownOrigin()).isEmpty();
    assertThat(orders.stamp().changes().get(0).after()).isEqualTo("/one/us/Orders");
    assertThat(orders.stamp().changes().get(0).references())
        .anyMatch(it -> Location.of(own, 4).equals(it.origin()));
  }

  @Test
  void aFeedIsTriedInOneEnvironment() {
    file("feeds.csv", "feedName,folder,deploy.state", "a,one,absent");
    file("feeds-dev.csv", "feedName,deploy.state", "a,running");
    assertThat(folders(in("dev"))).containsExactly("/one/eu/a");
    assertThat(folders(in("prod"))).isEmpty();
  }

  @Test
  void aNamesakeInAnotherCategoryIsAddedBesideARowForTheListedOne() {
    file("feeds-prod.csv", "feedName,category,folder", "leads,hr,x", "leads,sales,");
    assertThat(in("prod").feeds()).map(Member::name).contains("sales/leads", "hr/leads");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "oders,,x | did you mean orders?",
        "leads,sale,x | the project lists sales/leads, in another category",
        "leads,,x;leads,sales,y | is sales/leads too",
        "new,,x;new,,y | is named new too"
      })
  void refusesARowThatMissesItsFeed(String rows, String reason) {
    file("feeds-prod.csv", "feedName,category,folder", rows.replace(';', '\n'));
    assertThat(told(in("prod").problems()))
        .singleElement()
        .asString()
        .startsWith("feeds-prod.csv:")
        .contains(reason);
    assertThat(in("prod").isComplete()).isFalse();
  }

  @Test
  void refusesAListThatMissesItsEnvironment() {
    file("feeds-prd.csv", "feedName", "leads");
    assertThat(refusal(() -> in("dev")))
        .containsExactly("flowstamp.yaml:2 prod would not read feeds-prd.csv; rename one");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xlsx", "xlsm", "XLSB", "numbers"})
  void refusesAWorkbook(String ending) throws IOException {
    file("feeds-prod." + ending, "PK");
    assertThat(told(in("prod").problems())).singleElement().asString().contains("a workbook");
    Files.delete(dir.resolve("feeds.csv"));
    file("feeds." + ending.toLowerCase(Locale.ROOT), "PK");
    assertThat(told(in("dev").problems())).singleElement().asString().contains("a workbook");
  }
}
