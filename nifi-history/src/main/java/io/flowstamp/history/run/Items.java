package io.flowstamp.history.run;

import static io.flowstamp.history.run.Values.UNKNOWN;

import io.flowstamp.history.run.Values.Call;
import io.flowstamp.history.run.Values.Function;
import io.flowstamp.history.run.Values.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A list, set, stream or array.
 *
 * @param list what it may hold; an unknown item stands for any number of them
 */
public record Items(List<Object> list) implements Model {

  static Items of(Stream<?> items) {
    return new Items(new ArrayList<>(items.toList()));
  }

  /** The items of a value that should be a collection. */
  public static List<Object> in(Object value) {
    return value instanceof Items items ? List.copyOf(items.list) : List.of(UNKNOWN);
  }

  /** The result of a static method of the JDK's collections. */
  static Object made(Call call) {
    return switch (call.method()) {
      case "of", "asList", "singleton", "singletonList", "emptyList", "emptySet" ->
          call.arguments().size() == 1 && call.argument(0) instanceof Items array
              ? array
              : of(call.values().stream());
      case "copyOf", "concat", "stream", "unmodifiableList", "unmodifiableSet" ->
          of(call.values().stream().flatMap(value -> in(value).stream()));
      case "addAll" ->
          call.argument(0) instanceof Items items
              && items.list.addAll(call.values().subList(1, call.arguments().size()));
      default -> UNKNOWN;
    };
  }

  @Override
  public Object answer(Call call) {
    int last = call.arguments().size() - 1;
    return switch (call.method()) {
      case "stream", "toList", "collect", "distinct", "sorted", "toArray" -> of(list.stream());
      case "add" -> list.add(call.argument(last));
      case "addFirst", "addLast" -> list.add(call.argument(0));
      case "addAll" -> list.addAll(in(call.argument(last)));
      case "remove" -> list.removeAll(matching(call.argument(0)));
      case "removeAll" ->
          list.removeAll(in(call.argument(0)).stream().flatMap(i -> matching(i).stream()).toList());
      case "contains" -> contains(call.argument(0));
      case "forEach", "map", "flatMap", "filter", "removeIf" ->
          call.argument(0) instanceof Function function ? each(call.method(), function) : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private Object each(String method, Function function) {
    Stream<Object> items = in(this).stream();
    return switch (method) {
      case "flatMap" -> of(items.flatMap(item -> in(function.apply(item)).stream()));
      case "filter" -> of(items.filter(item -> !function.apply(item).equals(false)));
      case "removeIf" -> list.removeIf(item -> function.apply(item).equals(true));
      default -> of(items.map(function::apply));
    };
  }

  private Object contains(Object wanted) {
    if (!matching(wanted).isEmpty()) {
      return true;
    }
    return list.stream().anyMatch(item -> Values.same(item, wanted) == UNKNOWN) ? UNKNOWN : false;
  }

  private List<Object> matching(Object wanted) {
    return list.stream().filter(item -> Values.same(item, wanted).equals(true)).toList();
  }
}
