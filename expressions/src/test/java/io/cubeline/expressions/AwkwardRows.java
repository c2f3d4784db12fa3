package io.cubeline.expressions;

import com.google.common.base.Splitter;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Rows of awkward values and expressions over them, on which every engine must agree. */
public final class AwkwardRows {
  public static final int ROWS = 400;

  public static final TableSchema TABLE =
      Fixtures.table(
          "x",
          "t tinyint; i int; j int; b bigint; m decimal(10,2); w decimal(24,6); frac decimal(3,3);"
              + " d double; f float; s string; u string; v varchar(5); p boolean; q boolean;"
              + " dt date; ts timestamp");

  /** For each column, its values between bars. */
  private static final List<String> VALUES =
      List.of(
          "0|1|-128|127|11",
          "0|1|-1|3|250|-1250|2147483647|-2147483648",
          "0|1|-1|2|-2|3|-7|12",
          "0|-1|2|4294967297|9007199254740993|9223372036854775807|-9223372036854775808",
          "0|0.07|-0.5|2.5|-2.55|3|15.05|99999999.99",
          "0|0.000001|-1.0005|7.25|123456789012345678.000001",
          "0|0.5|-0.999|0.001",
          "0|-0.0|0.1|1.005|2.5|-2.5|1e-7|123456.785|1e22|-1e300|NaN|Infinity",
          "0|0.1|-1.25|2.5|16777216|3e38|NaN",
          "|b|b |  a a  |\u00a0a|Straße|İIıi|北京|🙂|ｚ|\\N|50%|a_b|O'Hare|a\nb|a\0b|3| 12"
              + " |-12.7|+.5|5.|1e2"
              + "|1e-3|1e999|1_000|0x1F|NaN|inf|99999999999|1.005|false|No|2024-02-29|2024-2-3"
              + "|2023-02-29|2024-03-01 12:30|2024-03-01T01:02:03.1234567|2024-03-01 24:00:00"
              + "|2024/03/01",
          "|a|b|京|🙂|-",
          "|b|Abc",
          "true|false",
          "true|false",
          "2024-02-29|2024-03-03|2024-12-30|2021-01-03|1969-12-31|2024-01-31|1582-10-10",
          "2024-03-10 02:30:00|2024-02-29 00:00:00|1969-12-31 23:59:59.5|2038-01-19"
              + " 03:14:08.000001");

  /** Their last digit depends on the platform's library. */
  private static final Set<Op> INEXACT = Set.of(Op.POWER, Op.EXP, Op.LN, Op.LOG10);

  private final List<Object[]> rows = new ArrayList<>();

  public AwkwardRows() {
    Random random = new Random(7);
    List<List<Object>> choices =
        IntStream.range(0, VALUES.size()).mapToObj(AwkwardRows::choices).toList();
    for (int id = 0; id < ROWS; id++) {
      rows.add(choices.stream().map(values -> values.get(random.nextInt(values.size()))).toArray());
    }
  }

  /** A column's values, with NULL as the last. */
  public static List<Object> choices(int column) {
    DataType type = TABLE.columns().get(column).type();
    List<Object> values = new ArrayList<>();
    Splitter.on('|').split(VALUES.get(column)).forEach(text -> values.add(Casts.cast(text, type)));
    values.add(null);
    return values;
  }

  public static List<String> expressions() throws IOException {
    return Fixtures.lines("over-columns.txt");
  }

  public static Term read(String sql) {
    return Fixtures.read(sql, TABLE);
  }

  public Object value(int id, int column) {
    return rows.get(id)[column];
  }

  /**
   * By row, what the evaluator gives, as {@link #show} spells it. Rows that overflow are left out.
   */
  public Map<Integer, String> expected(Term term) {
    Evaluator evaluator = Evaluator.of(term.replace(AwkwardRows::field));
    Map<Integer, String> expected = new TreeMap<>();
    for (int id = 0; id < ROWS; id++) {
      try {
        expected.put(id, show(term, evaluator.evaluate(rows.get(id))));
      } catch (ExpressionException overflow) {
        expected.remove(id);
      }
    }
    return expected;
  }

  public List<Object> inputs(Term term, int id) {
    return term.find(Term.Column.class)
        .map(column -> Evaluator.of(field(column)).evaluate(rows.get(id)))
        .toList();
  }

  public static String show(Term term, Object value) {
    if (value == null) {
      return "NULL";
    }
    return INEXACT.stream().anyMatch(term::is)
        ? String.format(Locale.ROOT, "%.12e", (Double) Values.key(value))
        : "'" + Values.text(Values.key(value)) + "'";
  }

  private static Term field(Term term) {
    return term instanceof Term.Column column
        ? new Term.Field(
            TABLE.columns().indexOf(TABLE.column(column.name()).orElseThrow()), column.type())
        : null;
  }
}
