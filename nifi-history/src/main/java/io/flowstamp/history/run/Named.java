package io.flowstamp.history.run;

import static io.flowstamp.history.run.Values.NULL;
import static io.flowstamp.history.run.Values.UNKNOWN;

import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.MethodCallExpr;
import io.flowstamp.history.run.Values.Call;
import io.flowstamp.history.run.Values.Model;

/** NiFi's {@code PropertyDescriptor} or {@code Relationship}, and the builder of either. */
public final class Named implements Model {
  private Object name = UNKNOWN;
  private Object displayName = NULL;
  private Object sensitive = false;
  private Object evaluates = false;
  private String field = "";

  /** A String, or unknown. */
  public Object name() {
    return name;
  }

  /** A String, or unknown. */
  public Object displayName() {
    return displayName == NULL ? name : displayName;
  }

  /** Whether it is sensitive, or may be. */
  public boolean sensitive() {
    return !sensitive.equals(false);
  }

  /** Whether it evaluates Expression Language: a Boolean, or unknown. */
  public Object evaluates() {
    return evaluates;
  }

  /** The name of the first field that held it; empty if none did. */
  public String field() {
    return field;
  }

  void heldIn(String holder) {
    field = field.isEmpty() ? holder : field;
  }

  @Override
  public Object answer(Call call) {
    return switch (call.method()) {
      case "getName" -> name;
      case "getDisplayName" -> displayName();
      case "isSensitive" -> sensitive;
      case "equals" -> Values.same(this, call.argument(0));
      case "build" -> new Named().copy(this);
      case "fromPropertyDescriptor" -> copy(call.argument(0));
      default -> call.method().matches("(get|is)[A-Z].*") ? UNKNOWN : set(call);
    };
  }

  private Named set(Call call) {
    switch (call.method()) {
      case "name" -> name = call.argument(0);
      case "displayName" -> displayName = call.argument(0);
      case "sensitive" -> sensitive = call.argument(0);
      case "expressionLanguageSupported" ->
          evaluates = evaluates(((MethodCallExpr) call.site()).getArgument(0));
      default -> {}
    }
    return this;
  }

  /** The scopes are constants of NiFi's API, whose source is not at hand. */
  private static Object evaluates(Expression scope) {
    return switch (scope.toString().replaceFirst(".*ExpressionLanguageScope\\.", "")) {
      case "true", "FLOWFILE_ATTRIBUTES", "ENVIRONMENT", "VARIABLE_REGISTRY" -> true;
      case "false", "NONE" -> false;
      default -> UNKNOWN;
    };
  }

  private Named copy(Object original) {
    if (original instanceof Named other) {
      name = other.name;
      displayName = other.displayName();
      sensitive = other.sensitive;
      evaluates = other.evaluates;
    }
    return this;
  }
}
