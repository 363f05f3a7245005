package io.flowstamp.deploy.internal.guard;

import com.google.common.base.Strings;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.state.StateJudge;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells what the stateful components of a flow read. The digests are stored on servers and in saved
 * states, so they must never change.
 *
 * @param contexts the parameter contexts by name, as the flow finds them
 * @param above the services that it can reach and does not hold
 */
public record Sources(FlowDefinition flow, Map<String, Context> contexts, List<Service> above) {
  private static final String ADDRESS = "Database Connection URL";

  /** Those of a group on the server. */
  public static Sources of(LiveGroup group, ServerState state) {
    return new Sources(group.definition(), state.contexts(), state.servicesAbove(group.path()));
  }

  /** The digest of what each reads. */
  public Map<Element, String> byReader() {
    Map<Element, String> digests = new LinkedHashMap<>();
    for (Element it : flow.all(Sort.PROCESSOR)) {
      if (StateJudge.isReader(it, flow.target())
          && !it.isDisabled()
          && (StateJudge.knowsSourceOf(it) || Runnables.inputs(flow).contains(it))) {
        digests.put(
            it,
            Digests.of(
                StateJudge.source(it, flow.target(), value -> meaning(it, value)).toString()));
      }
    }
    return digests;
  }

  /** Those digests. */
  public Set<String> all() {
    return Set.copyOf(byReader().values());
  }

  /**
   * A value with its parameters filled in. A pool stands for its database, any other service for
   * its name.
   */
  public String meaning(Element user, String value) {
    Optional<Element> service = flow.service(user, value);
    String name = service.map(Element::name).orElseGet(() -> filled(user, value));
    String address =
        service
            .filter(it -> it.sort() == Sort.SERVICE)
            .map(it -> filled(it, it.json().get("properties").get(ADDRESS).text()))
            .or(
                () ->
                    above.stream()
                        .filter(it -> it.name().equals(name) || it.id().equals(name))
                        .map(it -> RestJson.text(it.component().path("properties"), ADDRESS))
                        .findFirst())
            .orElse("");
    // What follows the database's name is the driver's settings, and may hold a password.
    return address.isEmpty() ? name : Secrets.masked(address.replaceFirst("\\?.*", ""));
  }

  private String filled(Element user, String value) {
    String filled = value;
    Element group = flow.parent(user).orElse(flow.top());
    if (value.contains("#{")) {
      for (Parameter it : Context.effective(group.text(Format.CONTEXT), contexts).values()) {
        String text = it.sensitive() ? "" : Strings.nullToEmpty(it.meaning());
        for (String form : List.of("${#{%s}}", "#{%s}", "#{'%s'}")) {
          filled = filled.replace(form.formatted(it.name()), text);
        }
      }
    }
    return filled;
  }
}
