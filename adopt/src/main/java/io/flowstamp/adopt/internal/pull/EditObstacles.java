package io.flowstamp.adopt.internal.pull;

import io.flowstamp.adopt.internal.edit.Leak;
import io.flowstamp.adopt.internal.pull.CanvasEdit.Act;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Why an edit does not belong in the template, and where it does. */
record EditObstacles(Counterparts way) {
  /** What keeps an edit out, as far as that shows before the edited template is stamped. */
  Optional<Problem> to(CanvasEdit edit, Drift drift) {
    if (edit.act() == Act.CREATED || edit.act() == Act.DELETED || edit.act() == Act.REGROUPED) {
      return Optional.empty();
    }
    Optional<Element> holder = way.ofStamped(edit.stamped());
    if (holder.isEmpty() || (edit.act() != Act.REROUTED && !isLiteral(edit, holder.get()))) {
      return Optional.of(elsewhere(edit, way.stamped(), drift));
    }
    if (edit.act() == Act.REROUTED
        && !way.deployed()
            .after()
            .destination(edit.stamped())
            .flatMap(way::ofStamped)
            .equals(way.template().destination(holder.get()))) {
      return Optional.of(
          edit.refusal(
                  way.deployed(),
                  "in the template it leads to a step that this feed bypasses, which the others would lose; make this edit in git")
              .from(holder.get().location()));
    }
    return secretIn(edit);
  }

  /** Why the edited value may not go into git at all. */
  Optional<Problem> secretIn(CanvasEdit edit) {
    return leaks(edit).findFirst().map(this::secret);
  }

  /** Whether the template itself spells out what stamping gave. */
  private boolean isLiteral(CanvasEdit edit, Element holder) {
    String written =
        edit.act() == Act.SETTING
            ? ElementSettings.of(holder).get(edit.key())
            : holder.properties().get(way.key(edit.stamped(), edit.key()));
    String was = edit.was();
    if (written == null || was == null) {
      return Objects.equals(written, was);
    }
    return written.equals(was)
        || written.equals(NifiText.asTemplate(was))
        || isOnlyConverted(edit, written);
  }

  private boolean isOnlyConverted(CanvasEdit edit, String written) {
    return !NifiText.hasExpression(written)
        && changeOf(way.stamped(), edit)
            .filter(it -> it.source().rank() != Source.Rank.CONVERSION)
            .isEmpty();
  }

  /** Whether a rule or the feed sets the value, whatever the template says. */
  boolean isRuled(CanvasEdit edit) {
    return changeOf(way.stamped(), edit)
        .filter(it -> it.source().rank().isRuleOrFeed())
        .isPresent();
  }

  /** The secrets in the edited value, or in the new contexts that it binds. */
  private Stream<Leak> leaks(CanvasEdit edit) {
    FlowDefinition live = way.live();
    if (edit.act() == Act.SETTING && edit.key().equals(Format.CONTEXT)) {
      return live.contexts(edit.live()).stream()
          .filter(context -> way.deployed().after(context).isEmpty())
          .flatMap(context -> Leak.in(live, context).stream());
    }
    return Leak.in(live, edit.live()).stream().filter(leak -> leak.key().equals(edit.key()));
  }

  private Problem secret(Leak leak) {
    return Problem.of(
            Kind.NOT_PULLED,
            leak.place(way.live()),
            "the value holds a secret, and none is written; put a placeholder into the template, and the secret into its key")
        .from(way.ofLive(leak.element()).map(Element::location).orElse(null));
  }

  /** Names the file and line that give the value in a stamping. */
  Problem elsewhere(CanvasEdit edit, StampedFlow by, Drift drift) {
    Optional<Change> change = changeOf(by, edit);
    List<String> places = new ArrayList<>();
    Location first = null;
    Source source = change.map(Change::source).filter(it -> it.rank().isRuleOrFeed()).orElse(null);
    if (source != null) {
      first = source.origin();
      places.add(source.toString());
    }
    Location feed = by.feed().map(Feed::origin).orElse(null);
    for (Reference read : change.map(Change::references).orElse(List.of())) {
      Location origin = read.origin() == null ? feed : read.origin();
      first = first == null ? origin : first;
      places.add(read.name() + " (" + origin + ")");
    }
    Location line = way.ofStamped(edit.stamped()).map(it -> lineOf(it, edit)).orElse(null);
    if (line != null && source == null) {
      places.add("the template's text (" + line + ")");
    }
    String from = places.isEmpty() ? "stamping" : String.join(" and ", places);
    return Problem.of(
            Kind.NOT_PULLED,
            edit.place(way.deployed()),
            "the canvas has %s, which was not written, since the value comes from %s; change it there%s"
                .formatted(
                    edit.shown(drift),
                    from,
                    by.feed().isPresent() ? ", or pull with --feed-only" : ""))
        .from(first == null ? line : first);
  }

  private Location lineOf(Element holder, CanvasEdit edit) {
    Tree value =
        switch (edit.act()) {
          case PARAMETER -> holder.parameter(edit.key()).get("value");
          case PROPERTY ->
              holder.json().get(holder.propertiesField()).get(way.key(edit.stamped(), edit.key()));

          default -> holder.json().get(edit.key());
        };
    return value.line() > 0
        ? Location.of(holder.location().file(), value.line())
        : holder.location();
  }

  /**
   * What decided a value. For the parameter of a deferred key, that is the value which defers it.
   */
  Optional<Change> changeOf(StampedFlow by, CanvasEdit edit) {
    if (edit.act() == Act.PROPERTY) {
      return by.cause(edit.stamped().identifier(), edit.key());
    }
    Element holder = way.ofStamped(edit.stamped()).orElse(edit.stamped());
    List<Change> changes = by.resolution().outcomes();
    return changes.stream()
        .filter(
            it ->
                it.component().id().equals(edit.stamped().identifier())
                    || (edit.act() == Act.PARAMETER && it.component().name().equals(holder.name())))
        .filter(
            it ->
                edit.act() == Act.SETTING
                    ? it.key().startsWith("@") && ElementSettings.field(it.key()).equals(edit.key())
                    : it.key().equals(edit.key()))
        .findFirst()
        .or(
            () ->
                changes.stream()
                    .filter(
                        it ->
                            edit.act() == Act.PARAMETER
                                && it.deferred().stream()
                                    .anyMatch(key -> key.name().equals(edit.key())))
                    .findFirst());
  }
}
