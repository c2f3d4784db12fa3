package io.cubeline.cli.cluster;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.AwkwardRows;
import io.cubeline.expressions.hive.HiveSql;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Types;
import io.cubeline.sources.hive.HiveSession;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a build works out in Hive, a query must work out alike. */
@ExtendWith(SandboxExtension.class)
class HiveAgreementIT {
  private static final int EXPRESSIONS_PER_STATEMENT = 40;

  /** Text that HiveServer2, its parser or a regular expression could take for more than text. */
  private static final List<String> TEXTS =
      List.of(
          "s || '${hiveconf:hive.exec.scratchdir} ${env:HOME} $1'",
          "s || '\\ \\\\ \\n \\u0041 \\001 '' \" ` ; -- /* ? # é北🙂' || u",
          "s || 'a\nb\tc\\'",
          "replace(s, 'b', '$0\\')",
          "s LIKE '%.%'",
          "s LIKE '%a%_%b%'",
          "s LIKE '(%'",
          "s IN ('O''Hare', '\\N', '🙂', 'a\nb')",
          "lpad(s, 3, '$')",
          "CASE WHEN i < 1000 AND i > -1000 THEN i * i ELSE 0 END",
          "j = 0 OR i * j > 0",
          "coalesce(t, t * t, i + i)");

  private static final AwkwardRows rows = new AwkwardRows();
  private static HiveProject hive;

  @BeforeAll
  static void loadRows(TestSandbox sandbox, @TempDir Path folder) throws IOException {
    hive = new HiveProject(sandbox, folder);
    List<TableSchema.Column> columns = AwkwardRows.TABLE.columns();
    List<List<Object>> choices =
        IntStream.range(0, columns.size()).mapToObj(AwkwardRows::choices).toList();
    // A row of constants for each would take Hive a minute to compile, so a row is its picks.
    StringBuilder picks = new StringBuilder();
    for (int id = 0; id < AwkwardRows.ROWS; id++) {
      picks.append(id).append(',');
      for (int i = 0; i < columns.size(); i++) {
        picks.append((char) ('0' + choices.get(i).indexOf(rows.value(id, i))));
      }
      picks.append('\n');
    }
    hive.text("picks", "id INT, picks STRING", "");
    hive.put("picks/rows", picks.toString());
    StringBuilder select = new StringBuilder("SELECT id");
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).type();
      String values =
          choices.get(i).stream()
              .map(value -> write(new Term.Literal(value, type)).value())
              .collect(joining(", "));
      select.append(
          ", CAST(array(%s)[ascii(substr(picks, %s, 1)) - 48] AS %s) AS %s"
              .formatted(values, i + 1, type, columns.get(i).name()));
    }
    hive.sql("CREATE EXTERNAL TABLE cases STORED AS PARQUET AS " + select + " FROM picks");
  }

  @AfterAll
  static void close() throws IOException {
    hive.close();
  }

  @Test
  void agreesRowByRow() throws IOException {
    hive.sql("SET hive.vectorized.execution.enabled=false", "SET hive.fetch.task.conversion=more");
    assertThat(disagreements(terms())).isEmpty();
  }

  @Test
  void agreesVectorizedWhereItSaysSo() throws IOException {
    hive.sql("SET hive.vectorized.execution.enabled=true", "SET hive.fetch.task.conversion=none");
    List<Term> vectorized = terms().stream().filter(HiveSql::vectorizes).toList();
    assertThat(vectorized).hasSizeGreaterThan(40);
    assertThat(disagreements(vectorized)).isEmpty();
  }

  private static List<Term> terms() throws IOException {
    return Stream.of(
            AwkwardRows.TABLE.columns().stream().map(TableSchema.Column::name).toList(),
            AwkwardRows.expressions(),
            TEXTS)
        .flatMap(List::stream)
        .map(AwkwardRows::read)
        .toList();
  }

  /** The first for each term. */
  private static List<String> disagreements(List<Term> terms) {
    List<String> found = new ArrayList<>();
    for (List<Term> some : Lists.partition(terms, EXPRESSIONS_PER_STATEMENT)) {
      String columns = some.stream().map(HiveAgreementIT::select).collect(joining());
      Map<Integer, List<String>> results = new TreeMap<>();
      hive.session()
          .query(
              "SELECT id" + columns + " FROM cases",
              row -> results.put(row.getInt(1), shown(some, row)) == null);
      assertThat(results).hasSize(AwkwardRows.ROWS);
      for (int i = 0; i < some.size(); i++) {
        Term term = some.get(i);
        Map<Integer, String> expected = rows.expected(term);
        for (int id = 0; id < AwkwardRows.ROWS; id++) {
          String right = expected.getOrDefault(id, "overflow");
          if (!results.get(id).get(i).equals(right)) {
            found.add(
                "%s of %s is %s, not %s%n"
                    .formatted(
                        TermText.forMessage(term),
                        rows.inputs(term, id),
                        results.get(id).get(i),
                        right));
            break;
          }
        }
      }
    }
    return found;
  }

  /** The driver would read dates and timestamps through this JVM's zone and calendar. */
  private static String select(Term term) {
    HiveSql sql = write(term);
    String value = Types.isTime(term.type()) ? "CAST(" + sql.value() + " AS STRING)" : sql.value();
    return ", " + value + ", " + requireNonNullElse(sql.overflow(), "false");
  }

  private static List<String> shown(List<Term> terms, ResultSet row) throws SQLException {
    List<String> shown = new ArrayList<>();
    for (Term term : terms) {
      int at = 2 + 2 * shown.size();
      DataType type = term.type();
      String text = row.getString(at);
      Object value = text == null || type.isText() ? text : Casts.cast(text, type);
      if (text != null && row.getObject(at).getClass() != classOf(type)) {
        shown.add("a " + row.getObject(at).getClass());
      } else {
        shown.add(row.getBoolean(at + 1) ? "overflow" : AwkwardRows.show(term, value));
      }
    }
    return shown;
  }

  private static Class<?> classOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INT -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT, DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case DATE, TIMESTAMP, STRING, VARCHAR -> String.class;
    };
  }

  private static HiveSql write(Term term) {
    return HiveSql.of(term, column -> HiveSession.name(column.name()));
  }
}
