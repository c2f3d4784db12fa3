package io.cubeline.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.cubeline.core.model.TableSchema;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Values;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeaningTest {
  private static final TableSchema TABLE =
      Fixtures.table(
          "t",
          "i int; s string; d double; dt date; year int; value int; user string; date"
              + " date; order int");

  static List<String> values() throws IOException {
    return Fixtures.lines("values.txt");
  }

  @ParameterizedTest
  @MethodSource("values")
  void hasHivesTypeAndValue(String line) {
    List<String> parts = Splitter.on(" => ").splitToList(line);
    Term term = Fixtures.read(parts.get(0), TABLE);
    Object value = Evaluator.of(term).evaluate(new Object[0]);

    assertThat(term.type()).hasToString(parts.get(1));
    assertThat(value == null ? "NULL" : Values.text(value)).isEqualTo(parts.get(2));
    assertThat(Fixtures.read(TermText.sql(term), TABLE)).isEqualTo(term);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2147483647 + 1",
        "9223372036854775807 * 2",
        "CAST(300 AS tinyint)",
        "CAST(123.4 AS decimal(3,1))",
        "99999999999999999999999999999999999999 + 1"
      })
  void overflowIsAnError(String sql) {
    Evaluator evaluator = Evaluator.of(Fixtures.read(sql, TABLE));

    assertThatThrownBy(() -> evaluator.evaluate(new Object[0])).hasMessageContaining("overflows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          uper(s) => Did you mean 'upper'?
          rand() => 'rand' is not a function
          upper(s, s) => upper takes 1 argument, not 2
          dt = '2024-02-30' => '2024-02-30' is not a date
          i = 'many' => 'many' is not a number
          i AND TRUE => A condition is needed here, but i is of type int
          dt + 1 => Use date_add
          dt = i => The types date and int do not mix
          CAST(d AS string) => Cast it to a decimal first
          CAST(i AS strng) => Did you mean 'string'?
          s LIKE s => needs text in single quotes
          date_format(dt, 'YYYY') => cannot have 'YYYY'
          sum(i) => no aggregate
          i IN (SELECT 1) => subquery
          i + => ends too early
          i i => cannot be read from here
          s = 'open => never closed
          `i` > 0 => double quotes
          """)
  void refusesWithTheCause(String sql, String message) {
    assertThatThrownBy(() -> Fixtures.read(sql, TABLE))
        .isInstanceOf(ExpressionException.class)
        .hasMessageContaining(message);
  }

  @Test
  void commonWordsAreNames() {
    assertThat(TermText.forMessage(Fixtures.read("year + value > length(user)", TABLE)))
        .isEqualTo("length(user) < (year + value)");
    assertThat(
            TermText.forMessage(
                Fixtures.read("datediff(date, DATE '2024-03-01') = t.order", TABLE)))
        .isEqualTo("datediff(date, '2024-03-01') = order");
  }
}
