package io.flowstamp.internal.kylo;

import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's field policies in the exact shape that Kylo's validation job reads. */
final class KyloPolicies {
  private final Tree given;
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  private KyloPolicies(Tree given) {
    this.given = given;
  }

  static String json(Tree table) {
    List<Tree> policies = new ArrayList<>();
    for (Tree policy : table.get("fieldPolicies").items()) {
      Tree column = table.get("tableSchema").get("fields").get(policies.size()).get("name");
      Tree name = column.isNothing() ? policy.get("fieldName") : column;
      boolean partition =
          table.get("partitions").items().stream()
              .anyMatch(p -> p.get("sourceField").text().equalsIgnoreCase(name.text()));
      policies.add(
          new KyloPolicies(policy)
              .flags("profile", "index")
              .set("fieldName", name)
              .keep("feedFieldName")
              .set("standardization", rules(policy.get("standardization")))
              .set("validation", rules(policy.get("validation")))
              .keep("domainTypeId")
              .set("partitionColumn", partition)
              .tree());
    }
    return Json.write(Tree.list(policies, 0));
  }

  private static Tree rules(Tree rules) {
    return rules.isNothing()
        ? Tree.NULL
        : Tree.of(rules.items().stream().map(KyloPolicies::rule).toList());
  }

  private static Tree rule(Tree rule) {
    String type = rule.get("objectClassType").text();
    return new KyloPolicies(rule)
        .keep("name")
        .nulls("displayName", "description", "shortDescription")
        .set(
            "properties",
            rule.get("properties").items().stream().map(KyloPolicies::property).toList())
        .keep("objectClassType")
        .set("objectShortClassType", type.isEmpty() ? null : ClassNames.simple(type))
        .nulls("propertyValuesDisplayString")
        .keep("sequence")
        .tree();
  }

  private static Tree property(Tree property) {
    return new KyloPolicies(property)
        .keep("name")
        .nulls("displayName")
        .keep("value", "values")
        .nulls("placeholder", "type", "hint")
        .keep("objectProperty")
        .set("selectableValues", List.of())
        .flags("required")
        .nulls("group", "groupOrder", "layout")
        .flags("hidden")
        .nulls("pattern", "patternInvalidMessage")
        .set("additionalProperties", List.of())
        .tree();
  }

  private KyloPolicies keep(String... names) {
    List.of(names).forEach(name -> set(name, given.get(name)));
    return this;
  }

  private KyloPolicies flags(String... names) {
    List.of(names).forEach(name -> set(name, given.get(name).is(true)));
    return this;
  }

  private KyloPolicies nulls(String... names) {
    List.of(names).forEach(name -> set(name, null));
    return this;
  }

  private KyloPolicies set(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  private Tree tree() {
    return Tree.of(fields);
  }
}
