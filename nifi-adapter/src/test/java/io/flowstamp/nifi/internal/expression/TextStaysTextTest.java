package io.flowstamp.nifi.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.nifi.attribute.expression.language.Query;

/** Any text, written into any position and evaluated by NiFi's library, reads back exactly. */
class TextStaysTextTest {
  // In what NiFi should read, X and Y stand for the two texts.
  private static final Map<String, String> POSITIONS =
      Map.ofEntries(
          Map.entry("${metadata.x}", "X"),
          Map.entry("${metadata.x}${metadata.y}", "XY"),
          Map.entry("${f}${metadata.x}${f}-${metadata.y}{", "fXf-Y{"),
          Map.entry("${metadata.x}#{p}${metadata.y}${#{p}}", "XpYp"),
          Map.entry("${config.both}", "Xf<Y>p"),
          Map.entry("${f:append('${metadata.x}')}${metadata.y}", "fXY"),
          Map.entry("${f:append(\"a\\n${metadata.x}${metadata.y}${f}\"):append(#{p})}", "fa\nXYfp"),
          Map.entry("${f:append(${metadata.x}):append(${config.both})}", "fXXf<Y>p"),
          Map.entry("${f:append('<${f:append(\"${metadata.x}\")}>')}", "f<fX>"),
          Map.entry("${metadata.x:append(${f})}", "Xf"),
          Map.entry("${metadata.x:append('${metadata.y}')}${f}", "XYf"),
          Map.entry("${config.both:append('!')}", "Xf<Y>p!"),
          Map.entry("${config.call}", "fX"),
          Map.entry("$${config.x}", "X"),
          Map.entry("$1 $${config.x}${f}${metadata.y}", "$1 XfY"),
          Map.entry("$${config.x:append('!')}", "X!"),
          Map.entry("${f:append('<$${config.x}>'):append($${config.x})}", "f<X>X"),
          Map.entry("<$${config.live}>", "<Xf>"));

  private static final Resolver RESOLVER =
      Resolver.of(
              Config.of(
                  Map.of(
                      "config.both",
                      "${metadata.x}$nifi{f}<${metadata.y}>#{p}",
                      "config.call",
                      "$nifi{f:append('${metadata.x}')}",
                      "config.x",
                      "${metadata.x}",
                      "config.live",
                      "${metadata.x}$nifi{f}")))
          .with(NifiExpressions.LANGUAGE)
          .with(Option.DEFER_TO_PARAMETERS);

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "$", "$$", "${", "${f}", "#", "#{", "#{p}", "##{p}", "{", "}", "'", "\"", "\\", "\\n",
            "\n", "\r", "\t", " ", "a", "1", "é", "😀", ")", ",")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  private static Change resolve(String template, boolean evaluated, String x, String y) {
    Group group = new Group("g", "g", null, "context", Set.of("p"));
    var property =
        new io.flowstamp.flow.Property(
            Descriptor.named("k").withExpressions(evaluated), template, 0);
    Component component =
        new Component(
            Component.Role.PROCESSOR,
            "c",
            "T",
            "c",
            group,
            List.of(property),
            Map.of(),
            Location.of("t"));
    return RESOLVER
        .compile(List.of(component))
        .resolve(Feed.of(Map.of("x", x, "y", y)))
        .orThrow()
        .outcomes()
        .get(0);
  }

  private static void readsBack(
      String template, String expected, boolean evaluated, String x, String y) {
    Change change = resolve(template, evaluated, x, y);
    Map<String, String> parameters = new HashMap<>(Map.of("p", "p"));
    change.deferred().forEach(key -> parameters.put(key.name(), key.value()));
    String written = change.after() == null ? "" : change.after();

    assertThat(NifiExpressions.run(written, evaluated, Map.of("f", "f"), parameters))
        .as("%s written as %s", template, written)
        .isEqualTo(expected.replace("X", x).replace("Y", y));
  }

  @Property(seed = "5", tries = 1500)
  void withExpressionLanguage(@ForAll("texts") String x, @ForAll("texts") String y) {
    POSITIONS.forEach((template, expected) -> readsBack(template, expected, true, x, y));
  }

  @Property(seed = "6", tries = 1500)
  void withoutExpressionLanguage(@ForAll("texts") String x, @ForAll("texts") String y) {
    readsBack("${metadata.x}${metadata.y}}", "XY}", false, x, y);
    readsBack("#{p}${metadata.x}", "pX", false, x, y);
    readsBack("<$${config.x}>", "<X>", false, x, y);
  }

  @Property(seed = "7", tries = 1500)
  void throughTheLibraryAlone(@ForAll("texts") String x, @ForAll("texts") String y) {
    String written = resolve("a${metadata.x}${f}${metadata.y}", true, x, y).after();

    assertThat(Query.prepare(written).evaluateExpressions(new Attributes(Map.of("f", "f")), null))
        .as(written)
        .isEqualTo("a" + x + "f" + y);
  }

  @Property(seed = "8", tries = 1000)
  void asPartOfAnAttributesName(@ForAll("texts") String x) {
    String written = resolve("$${n.${metadata.x}.m}${f}", true, x, "").after();

    assertThat(
            NifiExpressions.run(
                written, true, Map.of("n." + x + ".m", "found", "f", "f"), Map.of()))
        .as(written)
        .isEqualTo("foundf");
  }
}
