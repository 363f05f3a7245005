package io.flowstamp.project.internal.check;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.List;

/** The input ports of a run's shared flows, which come before the feeds that lead to them. */
final class SharedPorts {
  private final ListMultimap<String, String> flowsByPort = ArrayListMultimap.create();

  /** Takes in a shared flow's ports, or tells why a feed's links cannot be made. */
  List<Problem> join(Member member, SentFlow sent) {
    Element top = sent.definition().top();
    if (member.isSharedFlow()) {
      top.children(Sort.INPUT_PORT).forEach(it -> flowsByPort.put(it.name(), member.sharedName()));
    }
    List<Problem> problems = new ArrayList<>();
    for (SharedLink link : member.links()) {
      List<String> outputs = top.children(Sort.OUTPUT_PORT).stream().map(Element::name).toList();
      List<String> takers = flowsByPort.get(link.inputPort());
      if (!outputs.contains(link.outputPort())) {
        String message =
            "the feed has no output port \"%s\"%s"
                .formatted(link.outputPort(), Nearest.offer(link.outputPort(), outputs));
        problems.add(sent.at(top, Kind.DEPLOY_REFUSED, message));
      } else if (link.sharedFlow().isEmpty() && takers.size() > 1) {
        problems.add(sent.at(top, Kind.DEPLOY_REFUSED, link.ambiguity(takers)));
      }
    }
    return problems;
  }
}
