package io.flowstamp.history.run;

import static io.flowstamp.history.run.Values.NULL;
import static io.flowstamp.history.run.Values.UNKNOWN;
import static java.util.Objects.requireNonNull;

import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.ArrayCreationExpr;
import com.github.javaparser.ast.expr.ArrayInitializerExpr;
import com.github.javaparser.ast.expr.AssignExpr;
import com.github.javaparser.ast.expr.BinaryExpr;
import com.github.javaparser.ast.expr.BooleanLiteralExpr;
import com.github.javaparser.ast.expr.CastExpr;
import com.github.javaparser.ast.expr.ClassExpr;
import com.github.javaparser.ast.expr.ConditionalExpr;
import com.github.javaparser.ast.expr.EnclosedExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.FieldAccessExpr;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.NameExpr;
import com.github.javaparser.ast.expr.ObjectCreationExpr;
import com.github.javaparser.ast.expr.StringLiteralExpr;
import com.github.javaparser.ast.expr.UnaryExpr;
import com.github.javaparser.ast.expr.VariableDeclarationExpr;
import io.flowstamp.history.run.Interpreter.Slot;
import io.flowstamp.history.run.Values.Model;
import io.flowstamp.history.source.SourceClass;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Works out the expressions of one frame. */
final class Expressions {
  private final Interpreter interpreter;
  private final Frame frame;

  Expressions(Interpreter interpreter, Frame frame) {
    this.interpreter = interpreter;
    this.frame = frame;
  }

  List<Object> values(List<Expression> expressions) {
    return expressions.stream().map(this::value).toList();
  }

  Object value(Expression expression) {
    if (expression instanceof StringLiteralExpr text) {
      return text.asString();
    } else if (expression instanceof BooleanLiteralExpr flag) {
      return flag.getValue();
    } else if (expression.isNullLiteralExpr()) {
      return NULL;
    } else if (expression.isThisExpr()) {
      return frame.self;
    } else if (expression instanceof NameExpr name) {
      return named(name.getNameAsString());
    } else if (expression instanceof FieldAccessExpr access) {
      return slot(access).map(interpreter::read).orElseGet(() -> type(access.toString()));
    } else if (expression instanceof MethodCallExpr call) {
      return new Calls(interpreter, frame).call(call);
    } else if (expression instanceof LambdaExpr lambda) {
      return new Calls(interpreter, frame).function(lambda);
    } else if (expression instanceof MethodReferenceExpr reference) {
      return new Calls(interpreter, frame).function(reference);
    } else if (expression instanceof ObjectCreationExpr creation) {
      return create(creation);
    } else if (expression instanceof ArrayInitializerExpr array) {
      return Items.of(values(array.getValues()).stream());
    } else if (expression instanceof ArrayCreationExpr array) {
      return array.getInitializer().map(this::value).orElse(UNKNOWN);
    } else if (expression instanceof ClassExpr literal) {
      Object name = type(literal.getTypeAsString()) instanceof SourceClass c ? c.name() : UNKNOWN;
      return (Model) call -> call.method().equals("getName") ? name : UNKNOWN;
    } else if (expression instanceof VariableDeclarationExpr declaration) {
      for (VariableDeclarator variable : declaration.getVariables()) {
        frame.locals.put(
            variable.getNameAsString(), variable.getInitializer().map(this::value).orElse(NULL));
      }
      return UNKNOWN;
    }
    return operation(expression);
  }

  private Object operation(Expression expression) {
    if (expression instanceof EnclosedExpr enclosed) {
      return value(enclosed.getInner());
    } else if (expression instanceof CastExpr cast) {
      return value(cast.getExpression());
    } else if (expression instanceof AssignExpr assignment) {
      return assign(assignment);
    } else if (expression instanceof BinaryExpr binary) {
      return binary(binary);
    } else if (expression instanceof UnaryExpr unary) {
      return not(value(unary.getExpression()));
    } else if (expression instanceof ConditionalExpr choice) {
      return value(choice.getCondition()) instanceof Boolean holds
          ? value(holds ? choice.getThenExpr() : choice.getElseExpr())
          : Values.either(perhaps(choice.getThenExpr()), perhaps(choice.getElseExpr()));
    }
    return UNKNOWN;
  }

  /** The value of an expression that may not be reached. */
  private Object perhaps(Expression expression) {
    boolean certain = frame.certain;
    frame.certain = false;
    Object value = value(expression);
    frame.certain = certain;
    return value;
  }

  /** The variable, field or class of this name. */
  Object named(String name) {
    Object local = frame.locals.get(name);
    return local != null ? local : slot(name).map(interpreter::read).orElseGet(() -> type(name));
  }

  private Object type(String name) {
    return frame.owner.resolve(name).map(Object.class::cast).orElse(UNKNOWN);
  }

  private Optional<Slot> slot(String name) {
    return frame
        .owner
        .scopesOf(name)
        .flatMap(scope -> interpreter.slot(scope, frame.self, name).stream())
        .findFirst();
  }

  private Optional<Slot> slot(FieldAccessExpr access) {
    String name = access.getNameAsString();
    if (access.getScope().isThisExpr() || access.getScope().isSuperExpr()) {
      return slot(name);
    }
    Object scope = value(access.getScope());
    if (scope instanceof SourceClass type) {
      return interpreter.slot(type, frame.self, name);
    }
    return scope instanceof Instance object
        ? interpreter.slot(object.type, object, name)
        : Optional.empty();
  }

  private Object assign(AssignExpr assignment) {
    Expression target = assignment.getTarget();
    Object assigned = value(assignment.getValue());
    Object given = assignment.getOperator() == AssignExpr.Operator.ASSIGN ? assigned : UNKNOWN;
    Object value = frame.certain ? given : Values.either(value(target), given);
    Optional<Slot> field = Optional.empty();
    if (target instanceof FieldAccessExpr access) {
      field = slot(access);
    } else if (target instanceof NameExpr name
        && frame.locals.replace(name.getNameAsString(), value) == null) {
      field = slot(name.getNameAsString());
    }
    field.ifPresent(
        slot -> {
          slot.set(value);
          slot.holder().assigned.add(slot.field().name());
        });
    return value;
  }

  private Object binary(BinaryExpr binary) {
    Object left = value(binary.getLeft());
    Expression right = binary.getRight();
    return switch (binary.getOperator()) {
      case AND -> logic(false, left, right);
      case OR -> logic(true, left, right);
      case EQUALS -> Values.same(left, value(right));
      case NOT_EQUALS -> not(Values.same(left, value(right)));
      case PLUS ->
          left instanceof String start && value(right) instanceof String end
              ? start + end
              : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  /** "And" or "or": one side with the deciding value decides, even if the other is unknown. */
  private Object logic(boolean deciding, Object left, Expression right) {
    if (left instanceof Boolean known) {
      return known == deciding ? known : value(right);
    }
    return perhaps(right).equals(deciding) ? deciding : UNKNOWN;
  }

  private static Object not(Object value) {
    return value instanceof Boolean known ? !known : UNKNOWN;
  }

  private Object create(ObjectCreationExpr creation) {
    String name = creation.getType().getNameWithScope();
    if (name.matches("(.*\\.)?(PropertyDescriptor|Relationship)\\.Builder")) {
      return new Named();
    }
    if (type(name) instanceof SourceClass type) {
      return interpreter.create(type, values(creation.getArguments()));
    }
    if (name.equals("Builder")) {
      return new Named();
    }
    if (name.matches(".*(List|Set)")) {
      // The one argument is either the items to copy or a capacity.
      return Items.of(
          creation.getArguments().stream()
              .filter(argument -> !argument.toString().matches("(?s)\\d+|.*size\\(\\).*"))
              .flatMap(argument -> Items.in(value(argument)).stream()));
    }
    return name.equals("AtomicReference")
        ? reference(creation.getArguments().getFirst().map(this::value).orElse(NULL))
        : UNKNOWN;
  }

  private static Model reference(Object initial) {
    AtomicReference<Object> held = new AtomicReference<>(initial);
    return call -> {
      if (call.method().matches("set|compareAndSet")) {
        held.set(call.argument(call.arguments().size() - 1));
      }
      return call.method().equals("get") ? requireNonNull(held.get()) : UNKNOWN;
    };
  }
}
