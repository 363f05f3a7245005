package io.flowstamp.history;

import static io.flowstamp.history.run.Values.NULL;
import static io.flowstamp.history.run.Values.UNKNOWN;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.expr.AnnotationExpr;
import com.github.javaparser.ast.expr.ClassExpr;
import com.github.javaparser.ast.expr.MemberValuePair;
import com.github.javaparser.ast.expr.StringLiteralExpr;
import io.flowstamp.history.Fact.Kind;
import io.flowstamp.history.run.Instance;
import io.flowstamp.history.run.Interpreter;
import io.flowstamp.history.run.Items;
import io.flowstamp.history.run.Named;
import io.flowstamp.history.run.Values.Model;
import io.flowstamp.history.source.Nars;
import io.flowstamp.history.source.Release;
import io.flowstamp.history.source.SourceClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads the components of one release by following the methods that NiFi itself would call. */
final class ComponentReader {
  private static final Pattern REGISTRATION =
      Pattern.compile(
          ".*/src/main/resources/META-INF/services/org\\.apache\\.nifi\\..*\\."
              + "(Processor|ControllerService|ReportingTask|ParameterProvider"
              + "|FlowAnalysisRule|FlowRegistryClient)");

  /**
   * onPropertyModified cannot reach the state, so it sets a field such as these for the next run.
   */
  private static final Pattern RESET_FIELD = Pattern.compile("(?i).*reset.*|is.*Modified|states");

  /** They choose where the state is kept, so a change of what they read leaves it behind. */
  private static final List<String> STORE_CHOOSERS =
      List.of("getStateScope", "initListedEntityTracker");

  private final Release release;
  private final Consumer<String> gaps;
  private final Interpreter interpreter = new Interpreter();
  private final IdentityHashMap<Node, Boolean> resolved = new IdentityHashMap<>();

  /** Tells {@code gaps} of each thing that it cannot work out. */
  ComponentReader(Release release, Consumer<String> gaps) {
    this.release = release;
    this.gaps = gaps;
  }

  /** The components that a NAR of the release registers, by class name. */
  Map<String, Component> read() throws IOException {
    Nars nars = Nars.of(release);
    Map<String, Component> components = new TreeMap<>();
    for (String file : release.extensionFiles().filter(REGISTRATION.asMatchPredicate()).toList()) {
      Optional<String> nar = nars.packing(file);
      for (String name : registered(file)) {
        Optional<SourceClass> type = release.find(name, file);
        if (nar.isPresent() && type.isPresent()) {
          components.put(name, read(type.get(), nar.get()));
        } else {
          gaps.accept(name + (nar.isEmpty() ? " is in no NAR" : " has no source"));
        }
      }
    }
    return components;
  }

  /** Whether {@link #read()} reached this call of a migration, and always knew its names. */
  Optional<Boolean> resolved(Node call) {
    return Optional.ofNullable(resolved.get(call));
  }

  private List<String> registered(String file) {
    return release
        .text(file)
        .lines()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private Component read(SourceClass type, String nar) {
    Set<Fact> facts = new LinkedHashSet<>(List.of(Fact.of(Kind.TYPE, type.name(), nar)));
    Instance component = interpreter.create(type, List.of());
    interpreter.call(component, "initialize", UNKNOWN);
    interpreter.call(component, "init", UNKNOWN);
    boolean stateful =
        type.hierarchy().stream()
            .anyMatch(base -> base.declaration().isAnnotationPresent("Stateful"));
    if (stateful) {
      facts.add(Fact.of(Kind.STATEFUL));
    }
    Map<String, String> fields = new HashMap<>();
    for (Named property : properties(type, component)) {
      if (!property.field().isEmpty()) {
        fields.put((String) property.name(), property.field());
      }
      facts.add(describe(property, stateful && clearsState(component, property)));
    }
    if (interpreter.call(component, "getSupportedDynamicPropertyDescriptor", UNKNOWN).orElse(NULL)
        != NULL) {
      facts.add(Fact.of(Kind.DYNAMIC));
    }
    Migration migration = new Migration(resolved);
    interpreter.call(component, "migrateProperties", migration);
    interpreter.call(component, "migrateRelationships", migration);
    facts.addAll(migration.facts());
    return new Component(type.name(), type.path(), alternatives(type), fields, facts);
  }

  private static Fact describe(Named property, boolean clearsState) {
    String key = (String) property.name();
    String flags =
        (property.evaluates() instanceof Boolean evaluates ? (evaluates ? "e" : "-") : "?")
            + (property.sensitive() ? "s" : "")
            + (clearsState ? "c" : "");
    return property.displayName() instanceof String shown && !shown.equals(key)
        ? Fact.of(Kind.PROPERTY, key, flags, shown)
        : Fact.of(Kind.PROPERTY, key, flags);
  }

  private List<Named> properties(SourceClass type, Instance component) {
    List<Object> declared =
        interpreter
            .call(component, "getSupportedPropertyDescriptors")
            .or(() -> interpreter.call(component, "getPropertyDescriptors"))
            .map(Items::in)
            .orElse(List.of());
    List<Named> known = new ArrayList<>();
    for (Object item : declared) {
      if (item instanceof Named property && property.name() instanceof String) {
        known.add(property);
      }
    }
    if (known.size() < declared.size()) {
      gaps.accept(type.name() + " may have more properties than the table lists");
    }
    return known;
  }

  private boolean clearsState(Instance component, Named property) {
    component.takeAssigned();
    interpreter.call(component, "onPropertyModified", property, "before", "after");
    if (component.takeAssigned().stream().anyMatch(RESET_FIELD.asMatchPredicate())) {
      return true;
    }
    List<Object> read = new ArrayList<>();
    Model context =
        call -> {
          if (call.method().equals("getProperty") && call.argument(0) instanceof Named asked) {
            read.add(asked.name());
          }
          return UNKNOWN;
        };
    STORE_CHOOSERS.forEach(method -> interpreter.call(component, method, context));
    return read.contains(property.name());
  }

  private static List<String> alternatives(SourceClass type) {
    List<String> names = new ArrayList<>();
    Optional<AnnotationExpr> notice = type.declaration().getAnnotationByName("DeprecationNotice");
    for (var pair : notice.map(n -> n.findAll(MemberValuePair.class)).orElse(List.of())) {
      if (pair.getNameAsString().equals("classNames")) {
        pair.findAll(StringLiteralExpr.class).forEach(name -> names.add(name.asString()));
      }
      for (ClassExpr literal : pair.findAll(ClassExpr.class)) {
        type.resolve(literal.getTypeAsString()).ifPresent(other -> names.add(other.name()));
      }
    }
    return names;
  }
}
