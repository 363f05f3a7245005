package io.flowstamp.benchmarks;

import io.flowstamp.config.Config;
import io.flowstamp.resolve.Resolver;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.springframework.util.PropertyPlaceholderHelper;

/** One string on each call. Flowstamp remembers a text that recurs, and the peers do not. */
public class OneString extends Timed {
  private static final Map<String, String> TEXTS =
      Map.of(
          "plain", "${config.key1}/${metadata.category.systemName}/${metadata.systemFeedName}",
          "nested", "${config.${metadata.dataOwner}.root}/landing",
          "mixed", "${config.key1}/${metadata.systemFeedName}/${now():format('yyyy')}/${filename}");

  @Param({"plain", "nested", "mixed"})
  public String kind;

  /** How many texts take turns: one, or far more than a resolver remembers. */
  @Param({"1", "65536"})
  public int texts = 1;

  private final Workload workload = new Workload(1);
  private final PropertyPlaceholderHelper spring = new PropertyPlaceholderHelper("${", "}");
  private final StringSubstitutor substitutor =
      new StringSubstitutor(name -> workload.flat.get(feed).get(name))
          .setEnableSubstitutionInVariables(true);
  private Resolver resolver;
  private String[] turns;
  private int turn;

  @Setup
  public void setUp() {
    turns = new String[texts];
    Arrays.setAll(turns, i -> TEXTS.get(kind) + "/" + i);
    for (int team = 0; team < 50; team++) {
      String key = "config.team" + team + ".root";
      workload.keys.put(key, "/teams/" + team);
      workload.flat.forEach(names -> names.put(key, workload.keys.get(key)));
    }
    resolver = Resolver.of(Config.of(workload.keys));
    for (feed = 0; feed < Workload.FEEDS; feed++) {
      String text = nextText();
      String ours = resolver.resolve(text, workload.feeds[feed]);
      Workload.requireEqual(substitutor.replace(text), ours);
      Workload.requireEqual(spring.replacePlaceholders(text, workload.flat.get(feed)::get), ours);
    }
  }

  private String nextText() {
    return turns[turn++ & (texts - 1)];
  }

  @Benchmark
  public String flowstamp() {
    return resolver.resolve(nextText(), workload.feeds[next()]);
  }

  @Benchmark
  public String stringSubstitutor() {
    next();
    return substitutor.replace(nextText());
  }

  @Benchmark
  public String spring() {
    return spring.replacePlaceholders(nextText(), workload.flat.get(next())::get);
  }
}
