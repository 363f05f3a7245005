package io.flowstamp.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComponentReaderTest {
  private Releases nifi;

  @BeforeEach
  void start(@TempDir Path folder) {
    nifi = new Releases(folder);
  }

  private List<String> facts(String source) throws Exception {
    List<String> table = nifi.component("p.A", source).tag("1.0.0").table();
    assertThat(table).startsWith("p.A", "type|..|p.A|first-nar");
    return table.subList(2, table.size());
  }

  @Test
  void findsPropertiesThroughBaseClassesConstantsAndBuilders() throws Exception {
    nifi.helper(
            "q.Shared",
            """
            public interface Shared {
              String PREFIX = "db-";
              PropertyDescriptor KEY = new PropertyDescriptor.Builder().name(PREFIX + "key")
                  .displayName("Key").sensitive(true).build();
            }""")
        .helper("p.Side", "enum Side { LEFT, RIGHT; String key() { return name(); } }")
        .helper(
            "p.Base",
            """
            abstract class Base {
              static final PropertyDescriptor OLD = new PropertyDescriptor.Builder().name("Old").build();
              static final List<PropertyDescriptor> COMMON;
              static { COMMON = List.of(OLD, new PropertyDescriptor.Builder().name("Base").build()); }
            }""");

    assertThat(
            facts(
                """
                import static q.Shared.KEY;
                class A extends Base {
                  private List<PropertyDescriptor> all;
                  void init(Context context) {
                    List<PropertyDescriptor> list = new ArrayList<>(COMMON);
                    list.remove(OLD);
                    list.add(new PropertyDescriptor.Builder().fromPropertyDescriptor(KEY)
                        .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT).build());
                    list.addAll(Arrays.stream(Side.values()).map(Side::key)
                        .map(key -> new PropertyDescriptor.Builder().name(key).build()).toList());
                    this.all = Collections.unmodifiableList(list);
                  }
                  List<PropertyDescriptor> getSupportedPropertyDescriptors() { return all; }
                  PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
                    return new PropertyDescriptor.Builder().name(name).build();
                  }
                }"""))
        .containsExactly(
            "dynamic|..",
            "property|..|Base|-",
            "property|..|db-key|es|Key",
            "property|..|LEFT|-",
            "property|..|RIGHT|-");
  }

  @Test
  void followsAMigrationThroughSuperHelpersOverloadsAndLoops() throws Exception {
    nifi.helper(
            "p.Base",
            "class Base { void migrateProperties(C c) { c.renameProperty(\"a\", \"b\"); } }")
        .helper(
            "p.Util",
            """
            class Util {
              static void drop(C c, String key) { drop(c, Proxy.Type.HTTP); c.removeProperty(key); }
              static void drop(C c, Proxy.Type type) { c.createControllerService("p.Proxy", null); }
            }""");

    assertThat(
            facts(
                """
                class A extends Base {
                  static final String[] OLD = {"x", "y"};
                  void migrateProperties(C config) {
                    super.migrateProperties(config);
                    config.renameProperty("b", "c");
                    for (String old : OLD) { config.renameProperty(old, "z"); }
                    List.of("gone").forEach(config::removeProperty);
                    Util.drop(config, "host");
                    Util.drop(config, null);
                  }
                  void migrateRelationships(C config) {
                    config.renameRelationship("ok", new Relationship.Builder().name("fine").build().getName());
                    config.splitRelationship("all", "odd", "even");
                  }
                }"""))
        .containsExactly(
            "renames|..|a|c",
            "renames|..|b|c",
            "renames|..|x|z",
            "renames|..|y|z",
            "removes|..|gone",
            "removes|..|host",
            "relationship|..|ok|fine",
            "relationship|..|all|odd|even",
            "creates|..|p.Proxy");
    assertThat(nifi.report).contains("1.0.0: resolved 8 of 8 migration calls (100.0%)");
  }

  @Test
  void aRenameThatDependsOnValuesIsOnlyAnAlias() throws Exception {
    assertThat(
            facts(
                """
                class A {
                  void migrateProperties(C c) {
                    c.renameProperty("mode", "Mode");
                    if (c.isPropertySet("Mode")) { c.renameProperty("Port", "UDP Port"); }
                    else { c.removeProperty("Port"); }
                    c.renameProperty("sure", "Sure");
                    if (Boolean.parseBoolean(c.getPropertyValue("skip").get())) { return; }
                    c.renameProperty("late", "Late");
                  }
                }"""))
        .containsExactly(
            "renames|..|mode|Mode",
            "renames|..|sure|Sure",
            "alias|..|Port|UDP Port",
            "alias|..|late|Late",
            "removes|..|Port",
            "consults|..|skip");
  }

  @Test
  void reportsWhatItCannotWorkOutAndEndsOnRecursion() throws Exception {
    assertThat(
            facts(
                """
                class A {
                  List<PropertyDescriptor> getSupportedPropertyDescriptors() { return Library.all(); }
                  void migrateProperties(C c) { c.removeProperty(Library.KEY); migrateProperties(c); }
                  void unused(C c) { c.removeProperty("never"); }
                }"""))
        .isEmpty();
    assertThat(nifi.report)
        .containsExactly(
            "1.0.0: p.A may have more properties than the table lists",
            "1.0.0: 1 components",
            "1.0.0: resolved 0 of 2 migration calls (0.0%)",
            "1.0.0: A.java: c.removeProperty(Library.KEY): a name is unknown",
            "1.0.0: A.java: c.removeProperty(\"never\"): no component reaches it");
  }

  @Test
  void findsThePropertiesThatClearState() throws Exception {
    nifi.helper(
        "p.Lister",
        """
        @Stateful abstract class Lister {
          boolean resetState; Object cache;
          void onPropertyModified(PropertyDescriptor changed, String from, String to) {
            cache = null;
            if (isConfigurationRestored() && isListingResetNecessary(changed)) { resetState = true; }
          }
          abstract boolean isListingResetNecessary(PropertyDescriptor changed);
        }""");

    assertThat(
            facts(
                """
                class A extends Lister {
                  static PropertyDescriptor of(String key) { return new PropertyDescriptor.Builder().name(key).build(); }
                  List<PropertyDescriptor> getSupportedPropertyDescriptors() {
                    return Stream.of("Folder", "Filter", "Batch", "Scope").map(key -> of(key)).toList();
                  }
                  boolean isListingResetNecessary(PropertyDescriptor changed) {
                    return of("Folder").equals(changed) || Set.of("Filter").contains(changed.getName());
                  }
                  Scope getStateScope(Context context) { return parse(context.getProperty(of("Scope"))); }
                }"""))
        .containsExactly(
            "stateful|..",
            "property|..|Folder|-c",
            "property|..|Filter|-c",
            "property|..|Batch|-",
            "property|..|Scope|-c");
  }
}
