package io.flowstamp.nifi.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.nifi.internal.expression.ParameterUse.Position;
import org.junit.jupiter.api.Test;

class ParameterUseTest {
  @Test
  void tellsWhereEachReferenceStands() {
    assertThat(ParameterUse.in("#{a}/${ #{b}:append('#{c}'):prepend(#{'d e'})}/##{f}"))
        .containsExactly(
            new ParameterUse("a", Position.TEXT),
            new ParameterUse("b", Position.OPERAND),
            new ParameterUse("c", Position.QUOTED),
            new ParameterUse("d e", Position.OPERAND));
  }

  @Test
  void aReferenceIsAloneOnlyWithoutAnyOtherText() {
    assertThat(ParameterUse.isAlone("#{db.url}")).isTrue();
    assertThat(ParameterUse.isAlone("#{a}#{b}")).isFalse();
  }
}
