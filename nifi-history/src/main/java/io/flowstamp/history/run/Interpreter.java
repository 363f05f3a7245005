package io.flowstamp.history.run;

import static io.flowstamp.history.run.Values.NULL;
import static io.flowstamp.history.run.Values.UNKNOWN;
import static java.util.Comparator.comparingInt;

import com.github.javaparser.ast.body.CallableDeclaration;
import com.github.javaparser.ast.body.ConstructorDeclaration;
import com.github.javaparser.ast.body.EnumConstantDeclaration;
import com.github.javaparser.ast.body.EnumDeclaration;
import com.github.javaparser.ast.body.FieldDeclaration;
import com.github.javaparser.ast.body.InitializerDeclaration;
import com.github.javaparser.ast.body.MethodDeclaration;
import com.github.javaparser.ast.body.Parameter;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.stmt.BlockStmt;
import com.github.javaparser.ast.stmt.ExplicitConstructorInvocationStmt;
import io.flowstamp.history.run.Instance.Field;
import io.flowstamp.history.source.SourceClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs the classes of one release on values that may be unknown. Where a condition is unknown it
 * takes both ways, and tells the models that their calls are not certain.
 */
public final class Interpreter {
  private final Map<SourceClass, Instance> statics = new HashMap<>();
  private final Set<BlockStmt> running = Collections.newSetFromMap(new IdentityHashMap<>());

  /** A method and the class that declares it. */
  record Method(SourceClass owner, MethodDeclaration declaration) {}

  /** A field of one object. */
  record Slot(Instance holder, Field field, VariableDeclarator declaration) {
    void set(Object value) {
      holder.fields.put(field, value);
      if (value instanceof Named named) {
        named.heldIn(field.name());
      }
    }
  }

  /** Makes an object with the constructor that takes these arguments. */
  public Instance create(SourceClass type, List<Object> arguments) {
    Instance instance = new Instance(type);
    construct(type, instance, arguments);
    return instance;
  }

  /** The result of a method; empty if no class of the object's has it in the source. */
  public Optional<Object> call(Instance self, String name, Object... arguments) {
    List<Object> values = List.of(arguments);
    return method(self.type.hierarchy(), name, values)
        .map(method -> invoke(method, self, values, true));
  }

  static Optional<Method> method(List<SourceClass> classes, String name, List<Object> arguments) {
    return classes.stream()
        .flatMap(
            type ->
                type.declaration().getMethodsByName(name).stream()
                    .filter(method -> method.getBody().isPresent() && takes(method, arguments))
                    .map(method -> new Method(type, method)))
        .max(comparingInt(method -> fit(method.declaration, arguments)));
  }

  Object invoke(Method method, Instance self, List<Object> arguments, boolean certain) {
    Frame frame = new Frame(method.owner, self, certain);
    bind(method.declaration, arguments, frame);
    run(method.declaration.getBody().orElseThrow(), frame);
    return frame.result();
  }

  private void run(BlockStmt body, Frame frame) {
    // Recursion is not followed, as its end may depend on what is unknown.
    if (running.add(body)) {
      new Statements(this, frame).run(body);
      running.remove(body);
    }
  }

  private void construct(SourceClass type, Instance self, List<Object> arguments) {
    Frame frame = new Frame(type, self, true);
    Optional<ConstructorDeclaration> constructor =
        type.declaration().getConstructors().stream()
            .filter(c -> takes(c, arguments))
            .max(comparingInt(c -> fit(c, arguments)));
    constructor.ifPresent(declared -> bind(declared, arguments, frame));
    Optional<ExplicitConstructorInvocationStmt> first =
        constructor.flatMap(c -> c.getBody().findFirst(ExplicitConstructorInvocationStmt.class));
    List<Object> passed =
        first
            .map(call -> new Expressions(this, frame).values(call.getArguments()))
            .orElse(List.of());
    if (first.isEmpty() || !first.get().isThis()) {
      type.superclass().ifPresent(base -> construct(base, self, passed));
      initialize(type, self, false);
    } else if (passed.size() != arguments.size()) {
      construct(type, self, passed);
    }
    constructor.ifPresent(declared -> run(declared.getBody(), frame));
  }

  private void initialize(SourceClass type, Instance self, boolean isStatic) {
    for (var member : type.declaration().getMembers()) {
      if (member instanceof InitializerDeclaration block && block.isStatic() == isStatic) {
        run(block.getBody(), new Frame(type, self, true));
      }
    }
  }

  /** The holder of a class's static fields, once its static blocks have run. */
  Instance statics(SourceClass type) {
    Instance holder = statics.get(type);
    if (holder == null) {
      holder = new Instance(type);
      statics.put(type, holder);
      initialize(type, holder, true);
    }
    return holder;
  }

  /** The field of this name that a class declares or inherits. */
  Optional<Slot> slot(SourceClass type, Instance self, String name) {
    for (SourceClass owner : type.hierarchy()) {
      for (FieldDeclaration field : owner.declaration().getFields()) {
        for (VariableDeclarator variable : field.getVariables()) {
          if (variable.getNameAsString().equals(name)) {
            Instance holder = field.isStatic() ? statics(owner) : self;
            return Optional.of(new Slot(holder, new Field(owner, name), variable));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** What an enum's {@code values()} gives. */
  Items constants(SourceClass type, EnumDeclaration declaration) {
    Expressions expressions = new Expressions(this, new Frame(type, new Instance(type), true));
    List<Object> constants = new ArrayList<>();
    for (EnumConstantDeclaration constant : declaration.getEntries()) {
      Instance value = create(type, expressions.values(constant.getArguments()));
      value.constantName = constant.getNameAsString();
      constants.add(value);
    }
    return new Items(constants);
  }

  /** A field's initializer runs on first use, so that most files are never parsed. */
  Object read(Slot slot) {
    Map<Field, Object> fields = slot.holder.fields;
    Object value = fields.putIfAbsent(slot.field, UNKNOWN);
    if (value == null) {
      Frame frame = new Frame(slot.field.owner(), slot.holder, true);
      value =
          slot.declaration.getInitializer().map(new Expressions(this, frame)::value).orElse(NULL);
      slot.set(value);
    }
    return value;
  }

  private static boolean takes(CallableDeclaration<?> callable, List<Object> arguments) {
    int parameters = callable.getParameters().size();
    return callable.isVariableArityMethod()
        ? arguments.size() >= parameters - 1
        : arguments.size() == parameters;
  }

  /** Tells overloads apart: names and descriptors are mostly known, and other values mostly not. */
  private static int fit(CallableDeclaration<?> callable, List<Object> arguments) {
    int fit = 0;
    for (int i = 0; i < Math.min(arguments.size(), callable.getParameters().size()); i++) {
      Object value = arguments.get(i);
      switch (callable.getParameter(i).getTypeAsString()) {
        case "String" -> fit += value instanceof String || value == NULL ? 1 : -1;
        case "PropertyDescriptor" -> fit += value instanceof Named || value == NULL ? 1 : -1;
        default -> {}
      }
    }
    return fit;
  }

  private static void bind(CallableDeclaration<?> callable, List<Object> arguments, Frame frame) {
    for (int i = 0; i < callable.getParameters().size(); i++) {
      Parameter parameter = callable.getParameter(i);
      frame.locals.put(
          parameter.getNameAsString(),
          parameter.isVarArgs() ? Items.of(arguments.stream().skip(i)) : arguments.get(i));
    }
  }
}
