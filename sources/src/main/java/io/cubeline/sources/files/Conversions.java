package io.cubeline.sources.files;

import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Written;
import io.cubeline.core.type.DataType;
import io.cubeline.sources.files.Notation.Mark;
import java.time.ZoneId;

/** Gives a table's cells their columns' types, without changing any value on the way. */
final class Conversions {
  static final String ZONED = "TIMESTAMP WITH TIME ZONE";

  private final FileTable table;
  private final TimeSql times;

  Conversions(FileTable table, ZoneId zone) {
    this.table = table;
    this.times = new TimeSql(table, zone);
  }

  /**
   * SQL for a cell's value.
   *
   * @param storedType DuckDB's name for the cell's type
   * @param refusal SQL to evaluate where the cell is not of the type
   */
  String convert(String cell, String storedType, DataType type, Notation notation, String refusal) {
    if (storedType.equals(Sql.type(type)) && type.kind() != DataType.Kind.VARCHAR) {
      return Notation.isTemporal(type) ? inYears(cell, cell, refusal) : cell;
    }
    if (storedType.equals(ZONED)) {
      String local = "CASE WHEN isfinite(" + cell + ") THEN " + times.inZone(cell) + " END";
      return type.equals(DataType.TIMESTAMP)
          ? inYears(local, cell, refusal)
          : fromText("CAST(" + local + " AS VARCHAR)", type, notation, refusal);
    }
    if (storedType.startsWith("TIMESTAMP_") && type.equals(DataType.TIMESTAMP)) {
      String micros = "CAST(" + cell + " AS TIMESTAMP)";
      return inYears(
          "CASE WHEN " + micros + " = " + cell + " THEN " + micros + " END", cell, refusal);
    }
    return fromText(asText(cell, storedType), type, notation, refusal);
  }

  static String asText(String cell, String storedType) {
    return switch (storedType) {
      case "VARCHAR" -> cell;
      case "BLOB" -> "decode(" + cell + ")";
      default -> "CAST(" + cell + " AS VARCHAR)";
    };
  }

  private static String inYears(String value, String cell, String refusal) {
    return ("CASE WHEN " + value + " >= DATE '0001-01-01' AND " + value + " < DATE '10000-01-01'")
        + (" THEN " + value + " WHEN " + cell + " IS NOT NULL THEN " + refusal + " END");
  }

  private String fromText(String text, DataType type, Notation notation, String refusal) {
    String otherwise = "CASE WHEN " + Shape.trimSql(text) + " <> '' THEN " + refusal + " END";
    String cast = "TRY_CAST(" + Shape.trimSql(text) + " AS BOOLEAN)";
    return switch (type.kind()) {
      case STRING -> text;
      case VARCHAR ->
          "CASE WHEN length("
              + text
              + ") > "
              + type.precision()
              + " THEN "
              + refusal
              + " ELSE "
              + text
              + " END";
      case BOOLEAN -> firstOf(text, "TRY_CAST(" + text + " AS BOOLEAN)", cast, otherwise);
      case DATE, TIMESTAMP ->
          firstOf(
              text, times.common(text, type), times.any(text, type, notation.order()), otherwise);
      default ->
          firstOf(
              text,
              NumberSql.common(text, type, notation),
              NumberSql.any(text, type, notation, table.decimalSeparator()),
              otherwise);
    };
  }

  /** Each way is tried only on the rows that those before it could not read. */
  private static String firstOf(String text, String common, String any, String otherwise) {
    String rare = "coalesce(" + any + ", " + otherwise + ")";
    return "coalesce(" + common + ", CASE WHEN " + text + " IS NOT NULL THEN " + rare + " END)";
  }

  /** Why a value was refused, and the cure. */
  String explain(String value, DataType type, Notation notation, boolean declared) {
    Shapes shapes = Shape.of(value);
    String where = "for the table '" + table.name() + "' in cubeline.yaml";
    if (type.isNumeric()
        && ((shapes.hasAny(Shape.POINT_AMBIGUOUS) && notation.point() == Mark.UNKNOWN)
            || (shapes.hasAny(Shape.COMMA_AMBIGUOUS) && notation.comma() == Mark.UNKNOWN))) {
      return "is ambiguous: its separator may mark decimals or thousands. Set decimal_separator"
          + (" to \".\" or \",\" " + where + ".");
    }
    if (Notation.isTemporal(type)) {
      String key = type.equals(DataType.DATE) ? "date_format" : "timestamp_format";
      String time = type.equals(DataType.DATE) ? "" : " HH:mm:ss";
      String cure = key + " " + where + ", as in \"dd/MM/yyyy" + time + "\"";
      boolean unsettled =
          shapes.hasAny(Shape.SHORT_YEAR)
              || (shapes.hasAny(Shape.DAY_OR_MONTH_FIRST, Shape.DAY_FIRST)
                  && value.matches("\\s*(0?\\d|1[0-2])\\D+(0?\\d|1[0-2])\\D.*")
                  && notation.order() == Notation.Order.UNKNOWN);
      if (unsettled && table.dateFormat() == null && table.timestampFormat() == null) {
        return "is ambiguous: its day and month may be in either order. Set " + cure + ".";
      }
      if (shapes.hasAny(Shape.TIMED) && type.equals(DataType.DATE)) {
        return "is not a date: it has a time of day. Declare the column as timestamp "
            + where
            + ".";
      }
      if (value.matches(".*:\\d\\d[.,]\\d{6}0*[1-9].*")) {
        return "is finer than a timestamp's microseconds. Round it, or declare the column as string.";
      }
      return "is not a " + type + ". Correct it, or set " + cure + ".";
    }
    Written separator = table.decimalSeparator();
    if (type.isNumeric() && separator != null && shapes.areAll(Shapes.NUMBERS)) {
      return ("does not fit the type " + type + " with the decimal_separator \"" + separator)
          + ("\". Correct it, or change either " + where + ".");
    }
    if (!declared && type.isNumeric() && shapes.hasAny(Shape.ZERO_LED)) {
      return ("starts with a zero, but the column was inferred to be " + type + ". Declare it as")
          + (" string, or as " + type + " to drop the zeros, under columns " + where + ".");
    }
    String cause =
        type.kind() == DataType.Kind.VARCHAR
                || (type.isNumeric() && !shapes.areText() && shapes.areAll(Shapes.NUMBERS))
            ? "does not fit the type " + type
            : "is not of the type " + type;
    return cause
        + (declared ? "" : ", which was inferred from the table's first files")
        + (". Correct it, or declare another type under columns " + where + ".");
  }
}
