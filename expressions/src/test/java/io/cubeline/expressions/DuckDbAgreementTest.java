package io.cubeline.expressions;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Values;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a build works out in DuckDB, a query must work out alike. */
class DuckDbAgreementTest {
  private static final TableSchema TABLE =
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

  private static final List<Object[]> rows = new ArrayList<>();
  private static Connection duckDb;

  @BeforeAll
  static void loadRows() throws SQLException {
    Random random = new Random(7);
    List<String> tuples = new ArrayList<>();
    for (int id = 0; id < 400; id++) {
      Object[] row = new Object[VALUES.size()];
      StringBuilder tuple = new StringBuilder("(" + id);
      for (int column = 0; column < row.length; column++) {
        List<String> values = Splitter.on('|').splitToList(VALUES.get(column));
        int pick = random.nextInt(values.size() + 1);
        DataType type = TABLE.columns().get(column).type();
        row[column] = pick == values.size() ? null : Casts.cast(values.get(pick), type);
        tuple.append(", ").append(DuckDbSql.sql(new Term.Literal(row[column], type)));
      }
      rows.add(row);
      tuples.add(tuple + ")");
    }
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(
          lenientFormat(
              "CREATE TABLE cases AS FROM (VALUES %s) given(id, %s)",
              String.join(", ", tuples),
              TABLE.columns().stream().map(TableSchema.Column::name).collect(joining(", "))));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  static List<String> expressions() throws IOException {
    return Fixtures.lines("over-columns.txt");
  }

  @Test
  void coversEveryFunction() throws IOException {
    String all = String.join("\n", expressions());

    assertThat(Functions.NAMES).allMatch(name -> all.contains(name + "("));
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void storedTextReadsBack(String sql) {
    Term term = Fixtures.read(sql, TABLE);

    assertThat(Fixtures.read(TermText.sql(term), TABLE)).isEqualTo(term);
  }

  @ParameterizedTest
  @MethodSource("expressions")
  void agrees(String sql) throws SQLException {
    Term term = Fixtures.read(sql, TABLE);
    Evaluator evaluator = Evaluator.of(term.replace(DuckDbAgreementTest::field));
    Map<Integer, String> expected = new TreeMap<>();
    List<Integer> overflowing = new ArrayList<>();
    for (int id = 0; id < rows.size(); id++) {
      try {
        expected.put(id, show(term, evaluator.evaluate(rows.get(id))));
      } catch (ExpressionException overflow) {
        overflowing.add(id);
      }
    }

    Map<Integer, String> found = inDuckDb(term, List.copyOf(expected.keySet()));

    expected.forEach(
        (id, value) ->
            assertThat(found.get(id)).as(() -> sql + " of " + inputs(term, id)).isEqualTo(value));
    for (int id : overflowing.subList(0, Math.min(6, overflowing.size()))) {
      assertThatThrownBy(() -> inDuckDb(term, List.of(id)), "%s of %s", sql, inputs(term, id))
          .isInstanceOf(SQLException.class);
    }
  }

  private static Term field(Term term) {
    return term instanceof Term.Column column
        ? new Term.Field(
            TABLE.columns().indexOf(TABLE.column(column.name()).orElseThrow()), column.type())
        : null;
  }

  private static List<Object> inputs(Term term, int id) {
    return term.find(Term.Column.class)
        .map(column -> Evaluator.of(field(column)).evaluate(rows.get(id)))
        .toList();
  }

  private static Map<Integer, String> inDuckDb(Term term, List<Integer> ids) throws SQLException {
    String query =
        lenientFormat(
            "SELECT id, CAST(r AS VARCHAR), typeof(r) FROM (SELECT id, %s AS r FROM"
                + " cases x WHERE list_contains(%s, id))",
            DuckDbSql.sql(term), ids);
    Map<Integer, String> found = new TreeMap<>();
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        String text = result.getString(2);
        if (text != null && term.type().isFloating()) {
          text = text.replaceAll("-?nan", "NaN").replace("inf", "Infinity");
        }
        found.put(
            result.getInt(1), show(term, text == null ? null : Casts.cast(text, term.type())));
        String type = result.getString(3).toLowerCase(Locale.ROOT);
        assertThat(type.equals("varchar") ? DataType.STRING : DataType.parse(type))
            .isEqualTo(term.type().isText() ? DataType.STRING : term.type());
      }
    }
    return found;
  }

  private static String show(Term term, Object value) {
    if (value == null) {
      return "NULL";
    }
    return INEXACT.stream().anyMatch(term::is)
        ? String.format(Locale.ROOT, "%.12e", (Double) Values.key(value))
        : "'" + Values.text(Values.key(value)) + "'";
  }
}
