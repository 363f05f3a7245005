package io.flowstamp.adopt.internal.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import io.flowstamp.internal.lists.CommaText;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Prints a draft as the files of a project. */
final class ProjectFiles {
  static final String SERVICES = "services.json";
  static final String PROSE = "comments.md";

  /** Past these a table is no longer easier to read than a file for each feed. */
  private static final int LONGEST_CELL = 160;

  private static final int MOST_COLUMNS = 24;
  private static final String KEPT_SPACE = "\uE001\uE002";

  private ProjectFiles() {}

  /** The content of each file by its path, with the project's own file last. */
  static Map<String, byte[]> of(ExtractRequest request, ProjectDraft draft) {
    Map<String, String> files = new LinkedHashMap<>();
    try {
      for (var template : draft.templates.entrySet()) {
        files.put(templateFile(template.getKey()), json(template.getValue().json()));
      }
      draft.parts.forEach((name, part) -> files.put(templateFile("parts/" + name), json(part)));
      if (draft.services.isPresent()) {
        files.put(SERVICES, json(draft.services.get()));
      }
      if (draft.templates.size() == 1) {
        draft.feeds.forEach(feed -> feed.cells().remove("templateName"));
      }
      addFeeds(draft.feeds, files);
      Map<String, String> common = new LinkedHashMap<>(draft.rules);
      common.putAll(draft.secrets().configuration());
      if (!common.isEmpty() || !draft.profiles.isEmpty()) {
        files.put(
            "application.properties",
            common.isEmpty() ? "# What all environments share.\n" : properties(common));
      }
      for (var profile : draft.profiles.entrySet()) {
        files.put(
            "application-" + profile.getKey() + ".properties", properties(profile.getValue()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!draft.prose.isEmpty()) {
      files.put(PROSE, prose(draft.prose));
    }
    files.put(Project.FILE, yaml(project(request, draft)));
    Map<String, byte[]> bytes = new LinkedHashMap<>();
    files.forEach((path, text) -> bytes.put(path, text.getBytes(UTF_8)));
    return bytes;
  }

  static String templateFile(String name) {
    return "flows/" + name + ".json";
  }

  private static Map<String, Object> project(ExtractRequest request, ProjectDraft draft) {
    Map<String, Object> project = new LinkedHashMap<>();
    project.put("name", request.name());
    draft.services.ifPresent(it -> project.put("services", SERVICES));
    Map<String, Object> environments = new LinkedHashMap<>();
    request.profiles().forEach(profile -> environments.put(profile, new LinkedHashMap<>()));
    request.server().ifPresent(server -> environments.put("default", request.environment(server)));
    if (!environments.isEmpty()) {
      project.put("environments", environments);
    }
    return project;
  }

  private static void addFeeds(List<FeedRow> feeds, Map<String, String> files) throws IOException {
    // A table spells the category in one way.
    if (feeds.stream().anyMatch(feed -> feed.cells().containsKey("category.name"))) {
      feeds.forEach(
          feed ->
              feed.cells().computeIfAbsent("category.name", it -> feed.cells().get("category")));
      feeds.forEach(feed -> feed.cells().remove("category"));
    }
    Set<String> headers = new LinkedHashSet<>(List.of("feedName"));
    for (String first :
        List.of(
            "systemFeedName", "category", "category.name", "category.systemName", "templateName")) {
      feeds.stream()
          .filter(it -> it.cells().containsKey(first))
          .limit(1)
          .forEach(it -> headers.add(first));
    }
    feeds.forEach(feed -> headers.addAll(feed.cells().keySet()));
    feeds.forEach(feed -> feed.cells().values().removeIf(String::isEmpty));
    headers.removeIf(header -> feeds.stream().noneMatch(feed -> feed.cells().containsKey(header)));
    Set<String> lists = new LinkedHashSet<>();
    feeds.forEach(feed -> lists.addAll(feed.lists().keySet()));

    headers.addAll(lists);
    boolean fits =
        feeds.stream()
                .flatMap(feed -> feed.lists().values().stream())
                .allMatch(ProjectFiles::fitsCell)
            && headers.size() <= MOST_COLUMNS
            && feeds.stream().allMatch(feed -> feed.entries().isEmpty())
            && feeds.stream()
                .flatMap(feed -> feed.cells().values().stream())
                .allMatch(ProjectFiles::fitsCell);
    if (!fits) {
      feeds.forEach(
          feed ->
              files.put(
                  "feeds/" + FeedRow.fileOf(feed.category(), feed.systemName()) + ".yaml",
                  yaml(nested(feed))));
      return;
    }
    StringWriter table = new StringWriter();
    try (CSVPrinter out =
        new CSVPrinter(table, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get())) {
      out.printRecord(headers);
      for (FeedRow feed : feeds) {
        out.printRecord(headers.stream().map(header -> cell(feed, header)).toList());
      }
    }
    files.put("feeds.csv", table.toString());
  }

  private static @Nullable String cell(FeedRow feed, String header) {
    List<Object> items = feed.lists().get(header);
    return items == null ? feed.cells().get(header) : Joiner.on(", ").join(items);
  }

  private static boolean fitsCell(List<Object> items) {
    CommaText list = new CommaText(Joiner.on(", ").join(items));
    return fitsCell(list.text()) && list.items().equals(items) && list.doubt().isEmpty();
  }

  // A spreadsheet would run a cell that starts with =.
  private static boolean fitsCell(String text) {
    return text.length() <= LONGEST_CELL
        && !text.startsWith("=")
        && text.chars().noneMatch(Character::isISOControl);
  }

  private static Map<String, Object> nested(FeedRow feed) {
    Map<String, Object> yaml = new LinkedHashMap<>();
    Map<String, Map<String, String>> parts = new LinkedHashMap<>();
    feed.cells()
        .forEach(
            (header, value) -> {
              int dot = header.indexOf('.');
              boolean key = header.startsWith("config.") || header.startsWith("nifi.");
              if (dot < 0) {
                yaml.put(header, value);
              } else {
                parts
                    .computeIfAbsent(
                        key ? "config" : header.substring(0, dot), it -> new LinkedHashMap<>())
                    .put(key ? header : header.substring(dot + 1), value);
              }
            });
    yaml.putAll(feed.lists());
    yaml.putAll(parts);
    if (!feed.entries().isEmpty()) {
      yaml.put("properties", feed.entries());
    }
    return yaml;
  }

  private static String yaml(Object value) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    return new Yaml(options).dump(withLineEndsKept(value)).replace(KEPT_SPACE, " ");
  }

  /**
   * A block of YAML may hold a space at the end of a line, but the library would quote the text.
   */
  private static Object withLineEndsKept(Object value) {
    if (value instanceof Map<?, ?> map) {
      return new LinkedHashMap<>(Maps.transformValues(map, ProjectFiles::withLineEndsKept));
    } else if (value instanceof List<?> list) {
      return list.stream().map(ProjectFiles::withLineEndsKept).toList();
    }
    String text = value.toString();
    return text.contains("\n") ? text.replaceAll("(?<=(?s:.)) (?=\n|\\z)", KEPT_SPACE) : text;
  }

  private static String json(Tree tree) {
    return Json.write(
            tree, new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")))
        + "\n";
  }

  private static String properties(Map<String, String> entries) throws IOException {
    StringBuilder text = new StringBuilder();
    for (var entry : entries.entrySet()) {
      // One at a time, since Properties keeps no order; and without the escapes that only hinder.
      String key = stored(entry.getKey(), "");
      String value = stored("", entry.getValue()).substring(1);
      text.append(key)
          .append(
              value
                  .replaceAll("\\\\([:=#!])|(\\\\.)", "$1$2")
                  .replaceFirst("(?<!^\\\\) $", "\\\\ "));
      text.append('\n');
    }
    return text.toString();
  }

  private static String stored(String key, String value) throws IOException {
    Properties one = new Properties();
    one.setProperty(key, value);
    StringWriter text = new StringWriter();
    one.store(text, null);
    return text.toString().lines().reduce((date, line) -> line).orElseThrow();
  }

  private static String prose(Map<String, List<Map.Entry<String, String>>> aside) {
    StringBuilder text =
        new StringBuilder(
            """
            # Comments and labels

            A template has one text for all its copies. These are the texts that only some copies had.
            Flowstamp does not read this file.
            """);
    aside.forEach(
        (copy, texts) -> {
          text.append("\n## ").append(copy).append('\n');
          texts.forEach(
              it ->
                  text.append('\n')
                      .append(it.getKey())
                      .append(":\n\n")
                      .append(it.getValue().indent(4)));
        });
    return text.toString();
  }
}
