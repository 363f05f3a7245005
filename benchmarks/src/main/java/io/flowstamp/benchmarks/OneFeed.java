package io.flowstamp.benchmarks;

import io.flowstamp.flow.Component;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Plan;
import io.flowstamp.resolve.Resolver;
import io.smallrye.common.expression.Expression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * One feed through a compiled flow. The peers resolve the same values, without rules or reasons.
 */
public class OneFeed extends Timed {
  @Param("1")
  public int scale;

  private final List<Expression> expressions = new ArrayList<>();
  private Workload workload;
  private Plan plan;
  private StringSubstitutor substitutor;

  @Setup
  public void setUp() {
    workload = new Workload(scale);
    plan = Resolver.of(workload.config()).compile(workload.components);
    substitutor = new StringSubstitutor(name -> workload.flat.get(feed).get(name));
    workload.values.forEach(
        value ->
            expressions.add(
                Expression.compile(
                    value, Expression.Flag.LENIENT_SYNTAX, Expression.Flag.NO_TRIM)));
    for (feed = 0; feed < Workload.FEEDS; feed++) {
      Map<String, String> ours = new HashMap<>();
      for (Change change : plan.resolve(workload.feeds[feed]).orThrow().changes()) {
        if (!change.source().rank().isRule()) {
          ours.put(change.component().id() + change.key(), change.after());
        }
      }
      int index = 0;
      for (Component component : workload.components) {
        for (var property : component.properties()) {
          String value =
              ours.getOrDefault(component.id() + property.key(), workload.values.get(index));
          Workload.requireEqual(substitutor.replace(workload.values.get(index)), value);
          Workload.requireEqual(expand(expressions.get(index++), workload.flat.get(feed)), value);
        }
      }
    }
  }

  @Benchmark
  public void flowstamp(Blackhole sink) {
    for (Change change : plan.resolve(workload.feeds[next()]).changes()) {
      sink.consume(change.after());
      sink.consume(change.source());
    }
  }

  @Benchmark
  public void stringSubstitutor(Blackhole sink) {
    next();
    for (String value : workload.values) {
      sink.consume(substitutor.replace(value));
    }
  }

  @Benchmark
  public void smallRye(Blackhole sink) {
    Map<String, String> names = workload.flat.get(next());
    for (Expression expression : expressions) {
      sink.consume(expand(expression, names));
    }
  }

  private static String expand(Expression expression, Map<String, String> names) {
    return expression.evaluate(
        (context, out) -> {
          String value = names.get(context.getKey());
          if (value != null) {
            out.append(value);
            return;
          }
          out.append("${").append(context.getKey());
          if (context.hasDefault()) {
            out.append(':');
            context.expandDefault();
          }
          out.append('}');
        });
  }
}
