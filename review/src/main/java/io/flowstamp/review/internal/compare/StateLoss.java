package io.flowstamp.review.internal.compare;

import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which components forget what they have done, such as the files that they have listed. */
public final class StateLoss {
  private static final Set<ValueKey> BINDINGS =
      Set.of(new ValueKey(true, Format.CONTEXT), new ValueKey(true, "inheritedParameterContexts"));

  private final Pairing pairing;
  private final Version was;
  private final Version is;
  private final BiPredicate<VersionValue, VersionValue> same;
  private final NifiTarget target;

  StateLoss(
      Pairing pairing, Version was, Version is, BiPredicate<VersionValue, VersionValue> same) {
    this.pairing = pairing;
    this.was = was;
    this.is = is;
    this.same = same;
    this.target = pairing.after().target();
  }

  /** Those that go with an element: itself and all within it, as far as they are there. */
  public static List<Element> ofRemoving(
      Element element, Predicate<Element> present, NifiTarget target) {
    return element.tree().stream()
        .filter(it -> present.test(it) && keepsState(it, target))
        .toList();
  }

  private static boolean keepsState(Element element, NifiTarget target) {
    return !element.type().isEmpty()
        && target.keepsState(element.type(), element.json().get("properties"));
  }

  /** Those that lose it to another value in a slot, which they may read as a parameter. */
  List<Element> of(Element element, ValueKey slot) {
    if (BINDINGS.contains(slot)) {
      return readersOf(name -> true);
    }
    if (slot.isSetting()) {
      return List.of();
    }
    if (element.sort() == Sort.PARAMETER_CONTEXT) {
      return readersOf(slot.name()::equals);
    }
    return clears(element, slot) ? List.of(element) : List.of();
  }

  private boolean clears(Element element, ValueKey slot) {
    return !slot.isSetting()
        && target.clearsState(element.type(), slot.name())
        && keepsState(pairing.before(element).orElse(element), target);
  }

  private List<Element> readersOf(Predicate<String> parameters) {
    return is.definition().elements().stream()
        .filter(it -> is.has(it) && keepsState(it, target))
        .filter(it -> namesThatClear(it).filter(parameters).anyMatch(name -> differs(it, name)))
        .toList();
  }

  private Stream<String> namesThatClear(Element reader) {
    return Stream.concat(
            reader.properties().keySet().stream()
                .map(key -> ValueKey.property(reader, key, target)),
            is.decided(reader).stream())
        .filter(slot -> clears(reader, slot))
        .flatMap(slot -> ParameterUse.namesIn(is.value(reader, slot).result().value()).stream());
  }

  // A context that lies lower than another with the same parameter has no say.
  private boolean differs(Element reader, String parameter) {
    Optional<Element> old = pairing.before(reader).filter(was::has);
    Optional<VersionValue> from = old.flatMap(it -> was.parameter(it, parameter));
    Optional<VersionValue> to = is.parameter(reader, parameter);
    return old.isPresent() && (from.isEmpty() || to.isEmpty() || !same.test(from.get(), to.get()));
  }
}
