package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.deploy.Context.Parameter;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Brings the server's parameter contexts in line with one flow's. An upload or replace creates the
 * missing ones, but silently keeps the values of any that exists.
 */
final class Parameters {
  private record Update(
      Context wanted, List<Parameter> set, List<Parameter> stale, boolean inherit) {
    boolean isEmpty() {
      return set.isEmpty() && stale.isEmpty() && !inherit;
    }
  }

  final List<String> changes = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();
  private final Site site;
  private final Rollout rollout;
  private final List<String> path;
  private final Map<String, Context> wanted = new HashMap<>();
  private final Map<String, String> claims = new HashMap<>();
  private final List<Update> updates = new ArrayList<>();

  /** Marks the flow's parameters, and works out what to change; sends nothing. */
  Parameters(
      Site site, Rollout rollout, List<String> path, Definition flow, Optional<Definition> live) {
    this.site = site;
    this.rollout = rollout;
    this.path = path;
    for (Map.Entry<String, JsonNode> entry : flow.contexts().properties()) {
      String name = entry.getKey();
      entry.getValue().path("parameters").forEach(it -> mark(name, (ObjectNode) it));
      Context context = Context.defined(name, entry.getValue());
      wanted.put(name, context);
      Optional<Context> downloaded =
          live.map(it -> it.contexts().get(name)).map(json -> Context.defined(name, json));
      if (claim(context) && downloaded.filter(old -> compare(old, context).isEmpty()).isEmpty()) {
        site.contexts.find(name).ifPresent(entity -> plan(entity, context));
      }
    }
    declareMissing(flow);
  }

  boolean changesAnything() {
    return !updates.isEmpty();
  }

  /** Tells the later flows of the run that these contexts are dealt with, or that they are not. */
  void settle(boolean done) {
    if (done) {
      rollout.settled().putAll(claims);
    } else {
      rollout.settled().keySet().removeAll(claims.keySet());
    }
  }

  /** Sets values and inheritance. */
  void set() {
    for (Update update : updates) {
      if (!update.set().isEmpty() || update.inherit()) {
        send(update.wanted(), update.set().stream().map(Parameter::json).toList());
      }
    }
  }

  /** Deletes what the flow no longer has; only safe once the flow has been replaced. */
  void prune() {
    for (Update update : updates) {
      if (!update.stale().isEmpty()) {
        send(
            update.wanted(),
            update.stale().stream().map(it -> Json.object().put("name", it.name())).toList());
      }
    }
  }

  private void send(Context context, List<ObjectNode> parameters) {
    context.inherits().forEach(this::provide);
    site.contexts.update(context.name(), parameters, context.inherits());
  }

  private void provide(String name) {
    Context context = wanted.get(name);
    if (context != null && !site.contexts.exists(name)) {
      context.inherits().forEach(this::provide);
      List<ObjectNode> parameters =
          context.parameters().values().stream().map(Parameter::json).toList();
      site.contexts.create(name, "", parameters, context.inherits());
    }
  }

  /** A parameter without a value gets no mark: it is for people to fill in. */
  private void mark(String context, ObjectNode parameter) {
    boolean sensitive = parameter.path("sensitive").asBoolean();
    if (sensitive && Json.text(parameter, "value").matches(Fitting.NO_SECRET)) {
      parameter.remove("value");
    }
    String value = Json.textOrNull(parameter, "value");
    String description = Mark.without(Json.text(parameter, "description"));
    if (value != null) {
      String place = context + "/" + Json.text(parameter, "name");
      Mark mark =
          sensitive
              ? new Mark("", site.seal.of(place, value), "", List.of())
              : new Mark(Mark.digest(value), "", "", List.of());
      description = mark.onto(description);
    }
    parameter.put("description", description);
  }

  /** Whether this flow is the first of the run to have the context. */
  private boolean claim(Context context) {
    List<?> marks =
        context.parameters().values().stream().map(it -> List.of(it.name(), it.mark())).toList();
    String digest = Mark.digest(context.inherits() + "" + marks);
    String earlier = rollout.settled().get(context.name());
    if (earlier == null) {
      claims.put(context.name(), digest);
    } else if (!earlier.equals(digest)) {
      refuse(context, "another flow of this run gives it other values; rename it in one of them");
    }
    return earlier == null;
  }

  private static Update compare(Context live, Context wanted) {
    return new Update(
        wanted,
        wanted.parameters().values().stream()
            .filter(
                it ->
                    !live.parameters().containsKey(it.name())
                        || differs(live.parameters().get(it.name()), it))
            .toList(),
        live.parameters().values().stream()
            .filter(it -> it.asDeployed() && !wanted.parameters().containsKey(it.name()))
            .toList(),
        !live.inherits().equals(wanted.inherits()));
  }

  private static boolean differs(Parameter old, Parameter now) {
    if (old.sensitive() != now.sensitive()) {
      return true;
    }
    if (now.value() == null) {
      return !now.sensitive() && old.asDeployed();
    }
    boolean markDiffers = !old.mark().equals(now.mark());
    return now.sensitive()
        ? markDiffers
        : !Objects.equals(old.value(), now.value()) || (markDiffers && old.mark().isPresent());
  }

  private void plan(JsonNode entity, Context context) {
    Context live = Context.served(entity);
    Update update = compare(live, context);
    if (update.isEmpty()) {
      return;
    }
    SortedSet<String> others = new TreeSet<>();
    SortedSet<String> strangers = new TreeSet<>();
    findUsers(entity, others, strangers);
    if (!others.isEmpty()) {
      // They may need what this flow does not, if only until their own turn.
      update = new Update(context, update.set(), List.of(), update.inherit());
    }
    List<String> lines = new ArrayList<>();
    List<String> byHand = new ArrayList<>();
    boolean onlyAdds = !update.inherit();
    for (Parameter now : update.set()) {
      Parameter old = live.parameters().get(now.name());
      onlyAdds &= old == null && !inherits(live, now.name());
      if (old == null) {
        lines.add("add " + now.name());
      } else if (old.sensitive() != now.sensitive()) {
        refuse(
            context,
            "NiFi cannot change whether "
                + now.name()
                + " is sensitive; delete that parameter there first");
      } else {
        String line =
            now.sensitive()
                ? now.name() + ": new secret"
                : Settings.change(now.name(), old.value(), now.value());
        lines.add(line);
        if (old.value() != null
            && !old.asDeployed()
            && (now.sensitive() || !old.value().equals(now.value()))) {
          byHand.add(line);
        }
      }
    }
    update.stale().forEach(it -> lines.add("remove " + it.name()));
    if (update.inherit()) {
      String line = "inherits: " + live.inherits() + " -> " + context.inherits();
      lines.add(line);
      if (live.inherits().stream()
          .anyMatch(it -> !context.inherits().contains(it) && !isOurs(it))) {
        byHand.add(line);
      }
    }
    if (!rollout.overwrite() && !strangers.isEmpty() && !onlyAdds) {
      refuse(
          context,
          "is also used by %s, so deploy those in the same run, or use --overwrite, to change:\n%s"
              .formatted(some(strangers), String.join("\n", lines)));
    } else if (!rollout.overwrite() && !byHand.isEmpty()) {
      refuse(
          context,
          "holds values that Flowstamp did not set; --overwrite would change:\n"
              + String.join("\n", byHand));
    } else if (!update.isEmpty()) {
      updates.add(update);
      String shared = others.isEmpty() ? "" : " (also used by " + some(others) + ")";
      lines.forEach(line -> changes.add(context.label() + shared + ", " + line));
    }
  }

  /** Names the other groups that use a context, and those of them that are not of this run. */
  private void findUsers(JsonNode entity, SortedSet<String> others, SortedSet<String> strangers) {
    List<String> parent = site.parent().names();
    for (JsonNode bound : entity.at("/component/boundProcessGroups")) {
      List<String> names = new Group(site.rest, bound).names();
      Optional<List<String>> flow =
          IntStream.rangeClosed(parent.size() + 1, names.size())
              .filter(end -> names.subList(0, parent.size()).equals(parent))
              .mapToObj(end -> names.subList(parent.size(), end))
              .filter(rollout.paths()::contains)
              .findFirst();
      if (flow.isEmpty()) {
        String name = names.isEmpty() ? "group " + Json.text(bound, "id") : String.join("/", names);
        strangers.add(name);
        others.add(name);
      } else if (!flow.get().equals(path)) {
        others.add(String.join("/", flow.get()));
      }
    }
  }

  private boolean inherits(Context context, String parameter) {
    return context.inherits().stream()
        .flatMap(name -> site.contexts.find(name).map(Context::served).stream())
        .anyMatch(it -> it.parameters().containsKey(parameter) || inherits(it, parameter));
  }

  private boolean isOurs(String context) {
    return site.contexts.find(context).map(Context::served).stream()
        .anyMatch(it -> it.parameters().values().stream().anyMatch(Parameter::asDeployed));
  }

  /** NiFi fails half way on a context that a flow names but lacks, even if the server has it. */
  private void declareMissing(Definition flow) {
    SortedSet<String> named = new TreeSet<>();
    wanted.values().forEach(context -> named.addAll(context.inherits()));
    flow.all(Sort.GROUP)
        .forEach(group -> named.add(Json.text(group.json(), "parameterContextName")));
    named.removeIf(name -> name.isEmpty() || wanted.containsKey(name));
    for (String name : named) {
      flow.contexts().putObject(name).put("name", name).putArray("parameters");
      if (!site.contexts.exists(name)) {
        refuse(
            new Context(name, List.of(), Map.of()),
            "neither the flow nor the server has it; add it to one of them");
      }
    }
  }

  private static String some(SortedSet<String> names) {
    String first = String.join(", ", names.stream().limit(3).toList());
    return names.size() > 3 ? first + " and " + (names.size() - 3) + " more" : first;
  }

  private void refuse(Context context, String message) {
    problems.add(Problem.of(Kind.DEPLOY_REFUSED, context.label(), message));
  }
}
