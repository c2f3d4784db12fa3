package io.cubeline.sources.hive;

import static java.util.stream.Collectors.joining;

import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.sources.TableProfile;
import io.cubeline.sources.TableProfile.ColumnProfile;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Profiles all of a table's columns in one pass. */
final class Profiler {
  private static final int FIGURES = 6;

  private Profiler() {}

  static TableProfile of(Hive hive, HiveTable table, TableSchema schema, String condition) {
    String figures = schema.columns().stream().map(Profiler::figures).collect(joining());
    return hive.rowByRow(
            "SELECT count(*)" + figures + Hive.from(table, condition),
            row -> read(schema, table.keys(), row))
        .get(0);
  }

  private static String figures(Column column) {
    String value = CubeSql.write(column);
    String text = "CAST(" + value + " AS STRING)";
    return (", count(" + value + "), ds_hll_estimate(ds_hll_sketch(concat('v', " + text + ")))")
        + (", CAST(min(" + value + ") AS STRING), CAST(max(" + value + ") AS STRING)")
        + (", "
            + (column.type().isText() || column.type().isInteger() ? allDays(text, "") : "false"))
        + (", " + (column.type().isText() ? allDays(text, "-") : "false"));
  }

  private static String allDays(String text, String dash) {
    return "min("
        + text
        + " RLIKE '^(19|20)[0-9]{2}"
        + dash
        + "(0[1-9]|1[0-2])"
        + dash
        + "(0[1-9]|[12][0-9]|3[01])$')";
  }

  private static TableProfile read(TableSchema schema, List<String> keys, ResultSet row)
      throws SQLException {
    long rows = row.getLong(1);
    List<ColumnProfile> columns = new ArrayList<>();
    for (Column column : schema.columns()) {
      int at = 2 + FIGURES * columns.size();
      long values = row.getLong(at);
      columns.add(
          new ColumnProfile(
              column,
              rows - values,
              Math.min(values, Math.round(row.getDouble(at + 1))),
              row.getString(at + 2),
              row.getString(at + 3),
              null,
              row.getBoolean(at + 4),
              row.getBoolean(at + 5),
              keys.contains(column.name())));
    }
    return new TableProfile(schema.name(), rows, columns);
  }
}
