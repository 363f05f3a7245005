package io.flowstamp.project.internal.check;

import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.internal.GivenContext;
import io.flowstamp.project.internal.GivenContext.Given;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** NiFi has one context of each name, so the flows of a run must agree on what it holds. */
final class SharedContexts {
  private record Aspect(String context, String what) {}

  private record Claim(Object value, String flow) {}

  private final Map<Aspect, Claim> claims = new HashMap<>();
  private final Set<SentFlow> agreed = Collections.newSetFromMap(new WeakHashMap<>());

  /** Takes in what a flow says of its contexts, unless that contradicts an earlier one. */
  List<Problem> claim(String name, SentFlow sent) {
    if (agreed.contains(sent)) {
      return List.of();
    }
    List<Problem> problems = new ArrayList<>();
    Map<Aspect, Claim> own = new HashMap<>();
    for (Element context : sent.definition().all(Sort.PARAMETER_CONTEXT)) {
      aspects(context, sent.definition())
          .forEach(
              (what, value) -> {
                Aspect aspect = new Aspect(context.identifier(), what);
                Claim earlier = claims.get(aspect);
                if (earlier == null) {
                  own.put(aspect, new Claim(value, name));
                } else if (!earlier.value().equals(value)) {
                  String message =
                      "%s gives it other values in this run, such as %s; give both the same, or rename it in one of them"
                          .formatted(earlier.flow(), what);
                  problems.add(sent.at(context, Kind.DEPLOY_REFUSED, message));
                }
              });
    }
    if (problems.isEmpty()) {
      claims.putAll(own);
      agreed.add(sent);
    }
    return problems;
  }

  private static Map<String, Object> aspects(Element context, FlowDefinition flow) {
    Map<String, Object> aspects = new LinkedHashMap<>();
    GivenContext given = GivenContext.of(context);
    for (Given it : given.parameters()) {
      aspects.put("whether " + it.name() + " is sensitive", it.sensitive());
      String value = it.value();
      if (value != null) {
        aspects.put("that of " + it.name(), GivenContext.serviceNamed(flow, value).orElse(value));
      }
    }
    // A flow must name each context that it inherits from, and need not say more.
    if (!aspects.isEmpty() || !given.inherits().isEmpty()) {
      aspects.put("what it inherits from", given.inherits());
    }
    return aspects;
  }
}
