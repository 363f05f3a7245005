package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Iterables;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Elements of a template that only some copies have, or that a copy has once for each item.
 *
 * @param lineup a row for each time that a copy has them
 * @param feeds the copy of each row, by its place in the template's lineup
 * @param size how many copies the template has
 */
record Section(Lineup lineup, List<Integer> feeds, int size, boolean repeated) {

  /** What each row's feed has. */
  Column ofRows(Column ofFeeds) {
    return Column.of(feeds.size(), row -> ofFeeds.get(feeds.get(row)));
  }

  /** What each feed has, empty where it has no row; none if the rows of a feed disagree. */
  Optional<Column> ofFeeds(Column ofRows) {
    List<List<String>> all = byFeed(ofRows.texts());
    return all.stream().anyMatch(own -> new HashSet<>(own).size() > 1)
        ? Optional.empty()
        : Optional.of(Column.of(size, feed -> Iterables.getFirst(all.get(feed), "")));
  }

  /** The values of the rows of each feed. */
  <T> List<List<T>> byFeed(List<T> ofRows) {
    List<List<T>> all = Stream.<List<T>>generate(ArrayList::new).limit(size).toList();
    for (int row = 0; row < feeds.size(); row++) {
      all.get(feeds.get(row)).add(ofRows.get(row));
    }
    return all;
  }

  /** Whether the feeds have it equally often, so that a template could spell it out. */
  boolean isEven() {
    return byFeed(feeds).stream().map(List::size).distinct().count() == 1;
  }

  /** Its elements that stand in none of its groups, but for the connections. */
  List<Element> outermost() {
    return lineup.elements().stream()
        .filter(it -> it.sort() != Sort.CONNECTION)
        .filter(it -> !lineup.elements().contains(lineup.model().parent(it).orElseThrow()))
        .toList();
  }

  /**
   * The connections by which a step outside it sends each branch its own FlowFiles, each with the
   * key of that route in each row.
   */
  Map<Element, Column> routes() {
    Map<Element, Column> routes = new LinkedHashMap<>();
    for (Element connection : repeated ? lineup.elements() : List.<Element>of()) {
      if (connection.sort() == Sort.CONNECTION
          && !lineup.elements().contains(lineup.model().source(connection).orElseThrow())) {
        Column keys = Column.of(feeds.size(), row -> routeOf(lineup.counterpart(connection, row)));
        if (ofFeeds(keys).isEmpty()) {
          routes.put(connection, keys);
        }
      }
    }
    return routes;
  }

  static String routeOf(Element connection) {
    return connection.json().get(Setting.RELATIONSHIPS.field()).render();
  }
}
