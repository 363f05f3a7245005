package io.flowstamp.history.run;

import com.github.javaparser.ast.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What an expression can stand for: a {@code String}, a {@code Boolean}, {@link Items}, a {@code
 * SourceClass}, an {@link Instance}, a {@link Model}, or one of the constants here.
 */
public enum Values {
  /** Whatever depends on a flow, a server or code that is not followed. */
  UNKNOWN,
  /** Java's null. */
  NULL;

  /** An object that is not in the source, and whose methods are therefore written here. */
  public interface Model {
    /** The result of a call of one of its methods. */
    Object answer(Call call);
  }

  /**
   * A call of a model's method.
   *
   * @param site where it stands in the source
   * @param method the method's name
   * @param arguments worked out when asked for, since most would cost a parse and tell nothing
   * @param certain whether it is made whatever the unknown values are
   */
  public record Call(Node site, String method, List<Supplier<Object>> arguments, boolean certain) {

    /** The value of one argument. */
    public Object argument(int index) {
      return arguments.get(index).get();
    }

    /** The values of all arguments. */
    public List<Object> values() {
      return arguments.stream().map(Supplier::get).toList();
    }
  }

  /** A lambda or a method reference. */
  interface Function {
    Object apply(Object argument);
  }

  /** What stands for a value that is one of two. Collections keep what either holds. */
  static Object either(Object one, Object other) {
    if (one instanceof Items first && other instanceof Items second) {
      List<Object> all = new ArrayList<>(first.list());
      second.list().stream().filter(item -> !first.list().contains(item)).forEach(all::add);
      return new Items(all);
    }
    if (one == NULL && (other instanceof Model || other instanceof Instance)) {
      // A field that is filled on first use.
      return other;
    }
    return one.equals(other) ? one : UNKNOWN;
  }

  /** Whether two values are equal: a Boolean, or unknown. */
  static Object same(Object one, Object other) {
    if (one instanceof Named first && other instanceof Named second) {
      return same(first.name(), second.name());
    }
    return one == UNKNOWN || other == UNKNOWN ? UNKNOWN : one.equals(other);
  }
}
