package io.flowstamp.nifi.internal.definition;

import static io.flowstamp.nifi.internal.definition.Sketch.flow;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowDiffTest {
  private static final String FLOW =
      """
      {'flowContents':{'parameterContextName':'Main',
        'processors':[
          {'identifier':'#g','type':'a.Get','name':'Get','scheduledState':'ENABLED','position':{'x':1,'y':2},
           'autoTerminatedRelationships':['a','b'],'properties':{'Pool':'#s1','Size':null,'Password':'hush'},
           'propertyDescriptors':{'Size':{'defaultValue':'10'}}},
          {'identifier':'#p','type':'a.Put','name':'Put'},{'identifier':'#q','type':'a.Put','name':'Other'}],
        'controllerServices':[{'identifier':'#s1','type':'a.Pool','name':'One'},{'identifier':'#s2','type':'a.Pool','name':'Two'}],
        'connections':[{'identifier':'#c','source':{'id':'#g'},'destination':{'id':'#p'}}]},
       'parameterContexts':{'Main':{'name':'Main','parameters':[{'name':'dir','value':'/a'}]}}}""";

  private static FlowDiff diff(String from, String to) {
    assertThat(FLOW).contains(from);
    return FlowDiff.of(
        flow(FLOW.replace("#", "old")), flow(FLOW.replace(from, to).replace("#", "new")));
  }

  private static String words(Delta delta) {
    return delta.getClass().getSimpleName() + " " + delta.element().name();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      emptyValue = "",
      textBlock =
          """
      'Size':null | 'Size':'10' | ``
      ENABLED | RUNNING | ``
      ['a','b'] | ['b','a'] | ``
      'name':'Put' | 'name':'Put','retryCount':10,'comments':'' | ``
      'x':1 | 'x':5 | ``
      'Size':null | 'Size':'11' | PropertyChanged Get
      'Pool':'#s1' | 'Pool':'#s2' | PropertyChanged Get
      ENABLED | DISABLED | SettingChanged Get
      'name':'Put' | 'name':'Store' | SettingChanged Store
      'destination':{'id':'#p'} | 'destination':{'id':'#q'} | Rerouted
      'source':{'id':'#g'} | 'source':{'id':'#q'} | Removed ,Added
      'value':'/a' | 'value':'/b' | ParameterChanged Main
      '/a'} | '/a'},{'name':'unset'} | ParameterChanged Main
      'a.Put','name':'Other' | 'a.Log','name':'Other' | Removed Other,Added Other
      """)
  void comparesMeaning(String from, String to, String expected) {
    assertThat(
            diff(from, to).changes().stream()
                .map(FlowDiffTest::words)
                .collect(Collectors.joining(","))
                .strip())
        .isEqualTo(expected);
  }

  @Test
  void aFormerNameIsNoChange() {
    String text =
        "{'processors':[{'type':'org.apache.nifi.processors.standard.InvokeHTTP','properties':{'%s':'%s'}}]}";
    FlowDefinition old = flow(text.formatted("Remote URL", "a"));

    assertThat(FlowDiff.of(old, flow(text.formatted("HTTP URL", "a"))).changes()).isEmpty();
    assertThat(FlowDiff.of(old, flow(text.formatted("HTTP URL", "b"))).changes()).hasSize(1);
  }

  @Test
  void layoutIsListedApart() {
    assertThat(diff("'x':1", "'x':1.0").layout()).isEmpty();
    assertThat(diff("'x':1", "'x':5").layout())
        .extracting(it -> it.element().name())
        .containsExactly("Get");
  }

  @Test
  void aPositionThatNifiDropsOrFillsInIsNoLayout() {
    String text = "{'processors':[],'%s':[{'identifier':'a','name':'a'%s}]}";
    for (String list : List.of("connections", "controllerServices")) {
      FlowDefinition placed = flow(text.formatted(list, ",'position':{'x':5,'y':0}"));
      assertThat(FlowDiff.of(placed, flow(text.formatted(list, ""))).layout()).isEmpty();
    }
    FlowDefinition atZero = flow(text.formatted("funnels", ",'position':{'x':0.0,'y':0.0}"));
    assertThat(FlowDiff.of(atZero, flow(text.formatted("funnels", ""))).layout()).isEmpty();
  }

  @Test
  void aChangedSecretIsMarkedAndNeverPrinted() {
    var change = (FlowDiff.PropertyChanged) diff("hush", "shush").changes().get(0);

    assertThat(change.values()).isEqualTo(new FlowDiff.Values("hush", "shush", true));
    assertThat(change.toString()).doesNotContain("hush");
  }
}
