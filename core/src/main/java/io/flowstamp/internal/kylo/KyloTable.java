package io.flowstamp.internal.kylo;

import static java.util.stream.Collectors.joining;

import io.flowstamp.internal.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The fields that Kylo derives from a feed's {@code table}, for its Hive processors. */
public final class KyloTable {
  /** How each is derived, by its name under {@code table}. */
  public static final Map<String, Function<KyloTable, String>> FIELDS =
      Map.ofEntries(
          Map.entry("fieldStructure", KyloTable::fieldStructure),
          Map.entry("feedFieldStructure", KyloTable::feedFieldStructure),
          Map.entry("fieldsString", t -> t.columnNames("\n", i -> true)),
          Map.entry(
              "nullableFields",
              t -> t.columnNames(",", i -> !t.columns.get(i).get("nullable").is(false))),
          Map.entry(
              "primaryKeyFields",
              t -> t.columnNames(",", i -> t.columns.get(i).get("primaryKey").is(true))),
          Map.entry(
              "fieldIndexString",
              t -> t.columnNames(",", i -> t.policies.get(i).get("index").is(true))),
          Map.entry("sourceFields", t -> t.sourceNames("\n")),
          Map.entry("sourceFieldsCommaString", t -> t.sourceNames(",")),
          Map.entry("partitionSpecs", t -> t.partitions(true)),
          Map.entry("partitionStructure", t -> t.partitions(false)),
          Map.entry("targetTblProperties", KyloTable::tableProperties),
          Map.entry("fieldPoliciesJson", t -> KyloPolicies.json(t.table)));

  private static final Set<String> INTEGER_FORMULAS =
      Set.of("year", "month", "day", "hour", "min", "sec");

  private final Tree table;
  private final Tree columns;
  private final Tree policies;

  /** The derived fields of this table. */
  public KyloTable(Tree table) {
    this.table = table;
    this.columns = table.get("tableSchema").get("fields");
    this.policies = table.get("fieldPolicies");
  }

  private String fieldStructure() {
    return indexes()
        .mapToObj(i -> structure(columns.get(i), policies.get(i).get("feedFieldName").text()))
        .collect(joining("\n"));
  }

  private String feedFieldStructure() {
    Map<String, String> columnOf = new HashMap<>();
    indexes()
        .forEach(
            i -> columnOf.put(policies.get(i).get("feedFieldName").text(), name(columns.get(i))));
    return table.get("feedTableSchema").get("fields").items().stream()
        .map(field -> structure(field, columnOf.getOrDefault(name(field), "")))
        .collect(joining("\n"));
  }

  private static String structure(Tree column, String other) {
    return String.join(
        "|",
        name(column),
        type(column),
        column.get("description").text().replace("\n", "\\n"),
        flag(column, "primaryKey"),
        flag(column, "createdTracker"),
        flag(column, "updatedTracker"),
        other.strip());
  }

  private String columnNames(String separator, IntPredicate chosen) {
    return indexes().filter(chosen).mapToObj(i -> name(columns.get(i))).collect(joining(separator));
  }

  private String sourceNames(String separator) {
    List<Tree> fields = table.get("sourceTableSchema").get("fields").items();
    return fields.isEmpty()
        ? "NA"
        : fields.stream().map(KyloTable::name).collect(joining(separator));
  }

  private String partitions(boolean withFormula) {
    return table.get("partitions").items().stream()
        .map(p -> partition(p, withFormula))
        .collect(joining("\n"));
  }

  private String partition(Tree partition, boolean withFormula) {
    String source = partition.get("sourceField").text();
    String typed = partition.get("formula").text();
    String formula = typed.toLowerCase(Locale.ROOT);
    String type =
        INTEGER_FORMULAS.contains(formula) ? "int" : formula.equals("to_date") ? "date" : "string";
    String call = (type.equals("string") ? typed : formula) + "(" + source + ")";
    if (formula.equals("val")) {
      call = source.toLowerCase(Locale.ROOT);
      type =
          columns.items().stream()
              .filter(c -> name(c).equalsIgnoreCase(source))
              .map(KyloTable::type)
              .findFirst()
              .orElse(type);
    }
    return partition.get("field").text() + "|" + type + (withFormula ? "|" + call : "");
  }

  private String tableProperties() {
    String compression = table.get("options").get("compressionFormat").text();
    String key =
        switch (table.get("targetFormat").text().toUpperCase(Locale.ROOT)) {
          case "STORED AS ORC" -> "orc.compress";
          case "STORED AS PARQUET" -> "parquet.compression";
          default -> "";
        };
    boolean none = key.isEmpty() || compression.isBlank() || compression.equalsIgnoreCase("NONE");
    return none ? "" : "tblproperties(\"" + key + "\"=\"" + compression + "\")";
  }

  private IntStream indexes() {
    return IntStream.range(0, columns.items().size());
  }

  private static String name(Tree column) {
    return column.get("name").text();
  }

  private static String type(Tree column) {
    String scale = column.get("precisionScale").text();
    return column.get("derivedDataType").text() + (scale.isBlank() ? "" : "(" + scale + ")");
  }

  private static String flag(Tree column, String name) {
    return column.get(name).is(true) ? "1" : "0";
  }
}
