package io.flowstamp.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.problem.Location;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedTest {
  private static final Feed TABLE =
      json(
          """
          {"table": {
            "tableSchema": {"fields": [
              {"name": "id", "derivedDataType": "int", "primaryKey": true, "nullable": false},
              {"name": "Price", "derivedDataType": "decimal", "precisionScale": "9,2", "description": "a\\nb"}]},
            "feedTableSchema": {"fields": [{"name": "cost", "derivedDataType": "string"}]},
            "fieldPolicies": [{}, {"feedFieldName": "cost", "index": true,
              "validation": [{"name": "Range", "objectClassType": "a.b.Range", "properties": [{"name": "Min", "value": "1", "hint": "x"}]}]}],
            "partitions": [{"field": "p", "sourceField": "Price", "formula": "val"}, {"field": "y", "sourceField": "at", "formula": "year"}],
            "targetFormat": "STORED AS PARQUET", "options": {"compressionFormat": "SNAPPY"}}}
          """);

  private static Feed json(String text) {
    return Feed.fromJson("feed.json", text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @CsvSource({
    "User Signups,user_signups",
    "userSignups,user_signups",
    "HTTPServer logs,http_server_logs",
    "EU-Sales (v2),eu_sales_v2",
    "Données Été,données_été",
    "ID,id",
    "E\u0301te\u0301\u00A0ＥＵ,été_eu"
  })
  void derivesTheSystemName(String name, String expected) {
    assertThat(Feed.of(Map.of("feedName", name)).systemFeedName()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "fieldStructure;id|int||1|0|0|~Price|decimal(9,2)|a\\nb|0|0|0|cost",
        "feedFieldStructure;cost|string||0|0|0|Price",
        "fieldsString;id~Price",
        "nullableFields;Price",
        "primaryKeyFields;id",
        "fieldIndexString;Price",
        "sourceFields;NA",
        "partitionSpecs;p|decimal(9,2)|price~y|int|year(at)",
        "partitionStructure;p|decimal(9,2)~y|int",
        "targetTblProperties;tblproperties(\"parquet.compression\"=\"SNAPPY\")"
      })
  void derivesKylosTableFields(String field, String expected) {
    assertThat(TABLE.field("metadata.table." + field).render())
        .isEqualTo(expected.replace('~', '\n'));
  }

  @Test
  void writesPoliciesInKylosShape() {
    assertThat(TABLE.field("metadata.table.fieldPoliciesJson").render())
        .startsWith(
            "[{\"profile\":false,\"index\":false,\"fieldName\":\"id\",\"feedFieldName\":null,")
        .contains("\"objectShortClassType\":\"Range\"", "\"value\":\"1\"", "\"hint\":null")
        .endsWith("\"partitionColumn\":true}]");
  }

  @Test
  void rendersValuesAsTyped() {
    Feed feed = json("{\"n\": 1.10, \"o\": {\"a.b\": [1e3, {\"c\": null}]}, \"none\": []}");

    assertThat(feed.field("metadata.n").render()).isEqualTo("1.10");
    assertThat(feed.field("metadata.o").render()).isEqualTo("{\"a.b\":[1e3,{\"c\":null}]}");
    assertThat(feed.field("metadata.o.a.b[0]").render()).isEqualTo("1e3");
    assertThat(feed.field("metadata.none").render()).isEmpty();
  }

  @Test
  void nestsDottedFields() {
    Feed feed =
        Feed.of(
            Map.of(
                "feedName",
                "a",
                "category.name",
                "Web Site",
                "cols[1].name",
                "b",
                "config.x.y",
                "1"));

    assertThat(feed.categoryAndFeedName()).isEqualTo("web_site.a");
    assertThat(feed.field("metadata.cols[1].name").text()).isEqualTo("b");
    assertThat(feed.config().render()).isEqualTo("{\"config.x.y\":\"1\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[]|expected a feed",
        "{\"Category.name\": 1}|write category, not Category",
        "{\"a\": 1, \"a\": 2}|a is given twice",
        "{\"a\": 1, \"a.b\": 2}|a.b clashes",
        "{\"config\": 1}|config must",
        "{\"a\": s3cr3t}|without quotes",
        "{\"a\": |ends too early",
        "{\"flowContents\": {}}|a flow, not a feed"
      })
  void refusesWhatIsNoFeed(String text, String message) {
    assertThatThrownBy(() -> json(text))
        .hasMessageContainingAll("feed.json", message)
        .hasMessageNotContaining("s3cr3t");
  }

  @Test
  void theItemsOfATextStandWhereTheTextDoes() {
    Feed listed = Feed.fromJson("feeds.json", "{\"feedName\": \"a\"}".getBytes(UTF_8));
    Feed feed = listed.under(Feed.fromJson("own.json", "{\n\"tables\": \"x,y\"}".getBytes(UTF_8)));

    assertThat(feed.items("metadata.tables"))
        .map(feed::originOf)
        .containsExactly(Location.of("own.json", 2), Location.of("own.json", 2));
  }
}
