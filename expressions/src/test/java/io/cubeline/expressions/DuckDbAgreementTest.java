package io.cubeline.expressions;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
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
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a build works out in DuckDB, a query must work out alike. */
class DuckDbAgreementTest {
  private static final TableSchema TABLE = AwkwardRows.TABLE;
  private static final AwkwardRows rows = new AwkwardRows();
  private static Connection duckDb;

  @BeforeAll
  static void loadRows() throws SQLException {
    List<String> tuples = new ArrayList<>();
    for (int id = 0; id < AwkwardRows.ROWS; id++) {
      StringBuilder tuple = new StringBuilder("(" + id);
      for (int column = 0; column < TABLE.columns().size(); column++) {
        DataType type = TABLE.columns().get(column).type();
        tuple.append(", ").append(DuckDbSql.sql(new Term.Literal(rows.value(id, column), type)));
      }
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
    return AwkwardRows.expressions();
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
    Map<Integer, String> expected = rows.expected(term);
    List<Integer> overflowing =
        IntStream.range(0, AwkwardRows.ROWS)
            .boxed()
            .filter(id -> !expected.containsKey(id))
            .toList();

    Map<Integer, String> found = inDuckDb(term, List.copyOf(expected.keySet()));

    expected.forEach(
        (id, value) ->
            assertThat(found.get(id))
                .as(() -> sql + " of " + rows.inputs(term, id))
                .isEqualTo(value));
    for (int id : overflowing.subList(0, Math.min(6, overflowing.size()))) {
      assertThatThrownBy(() -> inDuckDb(term, List.of(id)), "%s of %s", sql, rows.inputs(term, id))
          .isInstanceOf(SQLException.class);
    }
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
            result.getInt(1),
            AwkwardRows.show(term, text == null ? null : Casts.cast(text, term.type())));
        String type = result.getString(3).toLowerCase(Locale.ROOT);
        assertThat(type.equals("varchar") ? DataType.STRING : DataType.parse(type))
            .isEqualTo(term.type().isText() ? DataType.STRING : term.type());
      }
    }
    return found;
  }
}
