package io.cubeline.sources.files;

import static java.util.Objects.requireNonNullElse;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.DatedTable;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.time.DayRange;
import java.util.List;

/**
 * How a table's rows get their days.
 *
 * @param name the partition's
 * @param day SQL for a date, over these columns under this alias
 * @param fault what to say of a value that does not fit the partition's format
 */
record Dating(String name, String alias, List<Column> columns, String day, String fault) {
  /** For an undated lookup, or a cube without a partition: all rows are of one day. */
  static final Dating NONE =
      new Dating("", "undated", List.of(), "DATE '" + DayRange.ALL.from() + "'", "");

  static Dating of(CubeModel cube, DatedTable table, CubeSql sql) {
    CubeModel.Partition partition = table.partition();
    if (partition == null) {
      return NONE;
    }
    List<Column> columns =
        sql.columns(table.alias(), table.schema(), List.of(partition.expression()));
    String value = sql.write(partition.expression());
    if (Notation.isTemporal(partition.expression().type())) {
      return new Dating(
          partition.name(), table.alias(), columns, "CAST(" + value + " AS DATE)", "");
    }
    String pattern = requireNonNullElse(partition.format(), "yyyy-MM-dd");
    String format = Sql.text(strptime(cube, pattern));
    String text = "CAST(" + value + " AS VARCHAR)";
    String time = "try_strptime(" + text + ", " + format + ")";
    // Queries compare the value as it is written, so a day must have one spelling only.
    String day =
        ("CASE WHEN strftime("
                + time
                + ", "
                + format
                + ") = "
                + text
                + " AND year("
                + time
                + ") > 0")
            + (" THEN CAST(" + time + " AS DATE) WHEN " + text + " <> '' THEN ")
            + (Refusal.raise(Refusal.Kind.NOT_A_DAY, TableScan.FILE, 0, text) + " END");
    String fault =
        ("is not a day in the format "
                + pattern
                + ". Correct it, set partition_format in the cube '")
            + (cube.name() + "', or declare the column as date in cubeline.yaml.");
    return new Dating(partition.name(), table.alias(), columns, day, fault);
  }

  private static String strptime(CubeModel cube, String pattern) {
    try {
      return DatePatterns.toStrptimeOfDay(pattern);
    } catch (IllegalArgumentException e) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          "partition_format of the cube '" + cube.name() + "': " + e.getMessage(),
          e);
    }
  }
}
