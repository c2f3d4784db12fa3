package io.cubeline.sources.files;

import static java.util.stream.Collectors.joining;

import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.TableProfile;
import io.cubeline.sources.TableProfile.ColumnProfile;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Profiles all of a table's columns in one pass, which also finds any value that is bad. */
final class Profiler {
  private static final int FIGURES = 6;
  private static final int MOST_DECIMALS = 4;

  private Profiler() {}

  static TableProfile of(SourceTable table, TableSchema schema, DuckDb db) throws IOException {
    String figures = schema.columns().stream().map(Profiler::figures).collect(joining());
    List<DataFile> files = table.files();
    for (DataFile file : files) {
      for (Column column : schema.columns()) {
        table.checkHas(file, column.name());
      }
    }
    return new TableScan(table, files, Dating.NONE, schema.columns())
        .run(
            DayRange.ALL,
            file -> false,
            rows ->
                db.query(
                    "SELECT count(*)" + figures + " FROM (" + rows + ")", row -> read(schema, row)))
        .get(0);
  }

  private static String figures(Column column) {
    String value = Sql.name(column.name());
    StringBuilder decimals = new StringBuilder("CASE WHEN " + value + " IS NULL THEN NULL");
    if (column.type().isFloating()) {
      for (int digits = 0; digits <= MOST_DECIMALS; digits++) {
        decimals.append(" WHEN abs(" + value + ") < 1e11 AND round(" + value + ", " + digits + ")");
        decimals.append(" = " + value + " THEN " + digits);
      }
    }
    String text = "CAST(" + value + " AS VARCHAR)";
    String day =
        column.type().isText() || column.type().isInteger()
            ? ("CASE WHEN " + Sql.matches(text, "(19|20)\\d{6}"))
                + (" THEN try_strptime("
                    + text
                    + ", '%Y%m%d') IS NOT NULL WHEN "
                    + value
                    + " IS NOT NULL THEN false END")
            : "false";
    return (", count(" + value + "), approx_count_distinct(" + value + ")")
        + (", CAST(min(" + value + ") AS VARCHAR), CAST(max(" + value + ") AS VARCHAR)")
        + (", max(" + decimals + " ELSE " + (MOST_DECIMALS + 1) + " END), bool_and(" + day + ")");
  }

  private static TableProfile read(TableSchema schema, ResultSet row) throws SQLException {
    long rows = row.getLong(1);
    List<ColumnProfile> columns = new ArrayList<>();
    for (Column column : schema.columns()) {
      int at = 2 + FIGURES * columns.size();
      long values = row.getLong(at);
      int decimals = row.getInt(at + 4);
      columns.add(
          new ColumnProfile(
              column,
              rows - values,
              Math.min(values, row.getLong(at + 1)),
              row.getString(at + 2),
              row.getString(at + 3),
              values > 0 && decimals <= MOST_DECIMALS ? decimals : null,
              row.getBoolean(at + 5),
              false,
              false));
    }
    return new TableProfile(schema.name(), rows, columns);
  }
}
