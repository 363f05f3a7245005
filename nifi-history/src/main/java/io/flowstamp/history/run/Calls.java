package io.flowstamp.history.run;

import static io.flowstamp.history.run.Values.UNKNOWN;

import com.github.javaparser.ast.body.EnumDeclaration;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.SuperExpr;
import com.google.common.base.Suppliers;
import io.flowstamp.history.run.Interpreter.Method;
import io.flowstamp.history.run.Values.Call;
import io.flowstamp.history.run.Values.Function;
import io.flowstamp.history.run.Values.Model;
import io.flowstamp.history.source.SourceClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Finds and runs what the calls of one frame mean: a method in the source, or a model's. */
final class Calls {
  private static final Set<String> COLLECTIONS =
      Set.of("List", "Set", "Stream", "Arrays", "Collections", "ImmutableList");

  private final Interpreter interpreter;
  private final Frame frame;
  private final Expressions expressions;

  Calls(Interpreter interpreter, Frame frame) {
    this.interpreter = interpreter;
    this.frame = frame;
    this.expressions = new Expressions(interpreter, frame);
  }

  Object call(MethodCallExpr site) {
    List<Supplier<Object>> arguments = new ArrayList<>();
    for (Expression argument : site.getArguments()) {
      arguments.add(Suppliers.memoize(() -> expressions.value(argument)));
    }
    Call call = new Call(site, site.getNameAsString(), arguments, frame.certain);
    Expression scope = site.getScope().orElse(null);
    if (scope == null) {
      return unqualified(call);
    } else if (scope instanceof SuperExpr base) {
      return inherited(base, call);
    } else if (scope.isNameExpr() && COLLECTIONS.contains(scope.asNameExpr().getNameAsString())) {
      return Items.made(call);
    }
    Object receiver = expressions.value(scope);
    if (receiver == UNKNOWN) {
      site.getArguments().forEach(this::handToUnknownCode);
    }
    return on(receiver, call);
  }

  private void handToUnknownCode(Expression argument) {
    if (argument instanceof LambdaExpr lambda) {
      // As in Optional.ifPresent, it may run.
      apply(lambda, UNKNOWN, false);
    } else if (argument instanceof MethodCallExpr call) {
      call(call);
    }
  }

  Function function(LambdaExpr lambda) {
    return argument -> apply(lambda, argument, frame.certain && argument != UNKNOWN);
  }

  Function function(MethodReferenceExpr reference) {
    // The parser cannot tell a variable before the colons from a type.
    Expression scope = reference.getScope();
    Object receiver =
        scope.isTypeExpr() ? expressions.named(scope.toString()) : expressions.value(scope);
    String method = reference.getIdentifier();
    return argument ->
        receiver == UNKNOWN || (argument instanceof Instance object && object.type == receiver)
            ? on(argument, new Call(reference, method, List.of(), frame.certain))
            : on(receiver, new Call(reference, method, List.of(() -> argument), frame.certain));
  }

  private Object apply(LambdaExpr lambda, Object argument, boolean certain) {
    Frame inner = new Frame(frame.owner, frame.self, certain);
    inner.locals.putAll(frame.locals);
    lambda.getParameters().forEach(named -> inner.locals.put(named.getNameAsString(), argument));
    if (lambda.getExpressionBody().isPresent()) {
      return new Expressions(interpreter, inner).value(lambda.getExpressionBody().get());
    }
    new Statements(interpreter, inner).run(lambda.getBody());
    return inner.result();
  }

  private Object on(Object receiver, Call call) {
    if (receiver instanceof Model model) {
      return model.answer(call);
    } else if (receiver instanceof Instance object) {
      return invoke(object.type.hierarchy(), object, call).orElseGet(() -> builtIn(object, call));
    } else if (receiver instanceof SourceClass type) {
      if (call.method().equals("values") && type.declaration() instanceof EnumDeclaration listed) {
        return interpreter.constants(type, listed);
      }
      return invoke(type.hierarchy(), new Instance(type), call).orElse(UNKNOWN);
    } else if (receiver instanceof String && call.method().equals("equals")) {
      return Values.same(receiver, call.argument(0));
    }
    return UNKNOWN;
  }

  private Object unqualified(Call call) {
    Optional<Method> visible =
        frame
            .owner
            .scopesOf(call.method())
            .flatMap(scope -> find(scope.hierarchy(), call).stream())
            .findFirst();
    Optional<Method> fixed =
        visible.filter(m -> m.declaration().isPrivate() || m.declaration().isStatic());
    return fixed
        .or(() -> find(frame.self.type.hierarchy(), call))
        .map(method -> interpreter.invoke(method, frame.self, call.values(), call.certain()))
        .orElseGet(() -> builtIn(frame.self, call));
  }

  /** A method that is not in the source: an enum's name, or an imported one of the collections. */
  private static Object builtIn(Instance self, Call call) {
    return call.method().equals("name") ? self.constantName : Items.made(call);
  }

  private Object inherited(SuperExpr base, Call call) {
    List<SourceClass> own = frame.owner.hierarchy();
    List<SourceClass> bases =
        base.getTypeName()
            .flatMap(name -> frame.owner.resolve(name.asString()))
            .map(SourceClass::hierarchy)
            .orElse(own.subList(1, own.size()));
    // The base classes in NiFi's API declare no properties.
    return invoke(bases, frame.self, call)
        .orElse(
            call.method().equals("getSupportedPropertyDescriptors")
                ? new Items(new ArrayList<>())
                : UNKNOWN);
  }

  private Optional<Object> invoke(List<SourceClass> classes, Instance self, Call call) {
    return find(classes, call)
        .map(method -> interpreter.invoke(method, self, call.values(), call.certain()));
  }

  private static Optional<Method> find(List<SourceClass> classes, Call call) {
    return Interpreter.method(classes, call.method(), call.values());
  }
}
