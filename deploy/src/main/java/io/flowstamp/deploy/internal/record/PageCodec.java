package io.flowstamp.deploy.internal.record;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.Bulletin;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.deploy.internal.record.Applied.Build;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * Spells a page of entries as text: JSON, gzipped, in Base64. The feeds of a template are much
 * alike, so a page takes little more room than what tells them apart.
 */
final class PageCodec {
  private static final String NAME = "the record";

  private final Map<Build, Integer> numbers = new LinkedHashMap<>();
  private final List<Build> builds = new ArrayList<>();

  private PageCodec() {}

  static String write(List<Entry> entries) {
    PageCodec page = new PageCodec();
    List<?> written = entries.stream().map(it -> page.fields(it)).toList();
    List<?> builds =
        page.numbers.keySet().stream()
            .map(it -> object("bundle", it.bundle(), "defaults", it.defaults()))
            .toList();
    byte[] json = Trees.bytes(Tree.of(object("builds", builds, "entries", written)));
    if (json.length > Limits.FILE_BYTES) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED,
          NAME,
          "a page of it would be too large to be read again; deploy fewer feeds in a wave");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** The entries of a page of this parent; none if it was spoilt, which counts as their loss. */
  static List<Entry> read(String text, String parent) {
    try {
      Tree json = Json.read(NAME, Limits.gunzip(NAME, Base64.getDecoder().decode(text)));
      PageCodec page = new PageCodec();
      for (Tree it : json.get("builds").items()) {
        page.builds.add(new Build(it.get("bundle").text(), texts(it.get("defaults"))));
      }
      return json.get("entries").items().stream().map(it -> page.entry(it, parent)).toList();
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      return List.of();
    } catch (FlowstampException e) {
      // One that is too large is not spoilt, and would be written over.
      if (e.problems().stream().anyMatch(it -> it.kind() == Kind.LIMIT_EXCEEDED)) {
        throw e;
      }
      return List.of();
    }
  }

  private Map<String, Object> fields(Entry entry) {
    Origin origin = entry.origin();
    Running running = entry.running();

    Map<String, Object> json =
        object(
            origin.id().service() ? "service" : "flow",
            origin.id().name(),
            "owner",
            origin.owner(),
            "template",
            origin.template(),
            "group",
            entry.groupId(),
            "life",
            entry.life(),
            "definition",
            fields(entry.definition()),
            "ran",
            running.ran(),
            "started",
            running.started(),
            "owed",
            running.owed(),
            "held",
            running.held(),
            "seeded",
            running.seeded(),
            "source",
            fields(entry.provenance()),
            "leftovers",
            entry.leftovers());
    Trial trial = entry.trial();
    if (trial != null) {
      json.put(
          "trial",
          object(
              "before",
              trial.before(),
              "previous",
              fields(trial.previous()),
              "source",
              fields(trial.source()),
              "unwell",
              trial.unwell(),
              "watch",
              trial.watch().toMillis(),
              "verdict",
              trial.verdict()));
    }
    return json;
  }

  private Entry entry(Tree json, String parent) {
    Function<String, String> text = field -> json.get(field).text();
    boolean service = !json.get("service").isNothing();
    Tree trial = json.get("trial");
    return new Entry(
        new Origin(
            new FlowId(service, text.apply(service ? "service" : "flow")),
            text.apply("owner"),
            text.apply("template"),
            parent),
        text.apply("group"),
        Entry.Life.valueOf(text.apply("life")),
        definition(json.get("definition")),
        new Running(
            json.get("ran").is(true),
            ComponentRef.parse(items(json.get("started"))),
            ComponentRef.parse(items(json.get("owed"))),
            items(json.get("held")).toList(),
            text.apply("seeded")),
        provenance(json.get("source")),
        ComponentRef.parse(items(json.get("leftovers"))),
        trial.isNothing()
            ? null
            : new Trial(
                trial.get("before"),
                definition(trial.get("previous")),
                provenance(trial.get("source")),
                texts(trial.get("unwell")),
                Duration.ofMillis(number(trial.get("watch"))),
                trial.get("verdict").text()));
  }

  private static Map<String, Object> fields(Provenance it) {
    return object(
        "environment",
        it.environment(),
        "parent",
        it.parent(),
        "commit",
        it.commit(),
        "committed",
        it.committed(),
        "nifi",
        it.nifi(),
        "at",
        it.at(),
        "bulletins",
        Maps.transformValues(it.bulletins(), last -> List.of(last.id(), last.second())));
  }

  private static Provenance provenance(Tree json) {
    Map<String, Bulletin.Last> bulletins = new TreeMap<>();
    json.get("bulletins")
        .forEachField(
            (node, it) ->
                bulletins.put(node, new Bulletin.Last(number(it.get(0)), (int) number(it.get(1)))));
    return new Provenance(
        json.get("environment").text(),
        json.get("parent").text(),
        json.get("commit").text(),
        number(json.get("committed")),
        json.get("nifi").text(),
        number(json.get("at")),
        bulletins);
  }

  private Map<String, Object> fields(Definition it) {
    return object(
        "components",
        new TreeMap<>(Maps.transformValues(it.components(), one -> fields(one))),
        "layout",
        it.layout(),
        "seals",
        it.seals(),
        "key",
        it.key(),
        "agreed",
        it.agreed(),
        "reads",
        it.reads());
  }

  private Definition definition(Tree json) {
    Map<String, Applied> components = new HashMap<>();
    json.get("components").forEachField((key, it) -> components.put(key, applied(it)));
    return new Definition(
        components,
        json.get("layout").text(),
        texts(json.get("seals")),
        json.get("key").text(),
        items(json.get("agreed")).collect(toSet()),
        items(json.get("reads")).collect(toSet()));
  }

  /** Every value passes here, so none that reports would mask can reach the server. */
  private Map<String, Object> fields(Applied plain) {
    Applied it = plain.map(Fingerprint::ifDue);
    Map<String, Object> json =
        object(
            "build",
            numbers.computeIfAbsent(it.build(), build -> numbers.size()),
            "given",
            it.given());
    if (!it.seen().equals(it.given())) {
      json.put("seen", it.seen());
    }
    Optional.ofNullable(it.next()).ifPresent(next -> json.put("next", next));
    return json;
  }

  private Applied applied(Tree json) {
    Map<String, String> given = texts(json.get("given"));
    return new Applied(
        builds.get((int) number(json.get("build"))),
        given,
        json.get("seen").isNothing() ? given : texts(json.get("seen")),
        json.get("next").isNothing() ? null : texts(json.get("next")));
  }

  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      json.put(namesAndValues[i].toString(), namesAndValues[i + 1]);
    }
    return json;
  }

  private static Map<String, String> texts(Tree object) {
    Map<String, String> texts = new HashMap<>();
    object.forEachField((name, value) -> texts.put(name, value.text()));
    return texts;
  }

  private static Stream<String> items(Tree list) {
    return list.items().stream().map(Tree::text);
  }

  private static long number(Tree value) {
    return Long.parseLong(value.text());
  }
}
