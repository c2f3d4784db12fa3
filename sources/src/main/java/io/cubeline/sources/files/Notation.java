package io.cubeline.sources.files;

import static io.cubeline.sources.files.Shape.COMMA_FRACTION;
import static io.cubeline.sources.files.Shape.COMMA_GROUPED_FRACTION;
import static io.cubeline.sources.files.Shape.COMMA_GROUPED_WHOLE;
import static io.cubeline.sources.files.Shape.DAY_FIRST;
import static io.cubeline.sources.files.Shape.MONTH_FIRST;
import static io.cubeline.sources.files.Shape.POINT_FRACTION;
import static io.cubeline.sources.files.Shape.POINT_GROUPED_FRACTION;
import static io.cubeline.sources.files.Shape.POINT_GROUPED_WHOLE;

import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Written;
import io.cubeline.core.type.DataType;
import io.cubeline.sources.files.FileLayout.Field;

/**
 * How one column of one file means the values that could be read in two ways. Such a value is an
 * error unless the table's settings or the file's other values settle it.
 *
 * @param point in 1.234
 * @param comma in 1,234
 * @param order in 01/02/2024
 */
record Notation(Mark point, Mark comma, Order order) {
  /** For values that a program wrote, and for those that are not numbers or dates. */
  static final Notation PLAIN = new Notation(Mark.DECIMAL, Mark.UNKNOWN, Order.UNKNOWN);

  private static final Shapes POINT_IS_DECIMAL =
      Shapes.of(POINT_FRACTION, COMMA_GROUPED_WHOLE, COMMA_GROUPED_FRACTION);
  private static final Shapes COMMA_IS_DECIMAL =
      Shapes.of(COMMA_FRACTION, POINT_GROUPED_WHOLE, POINT_GROUPED_FRACTION);

  /** What a point or a comma before three digits is. */
  enum Mark {
    DECIMAL,
    THOUSANDS,
    UNKNOWN
  }

  /** What a date starts with. */
  enum Order {
    DAY_FIRST,
    MONTH_FIRST,
    UNKNOWN
  }

  static Notation of(FileTable table, FileLayout file, Shapes column, DataType type) {
    if (type.isNumeric()) {
      return ofNumbers(table, file, column, type);
    }
    if (isTemporal(type)) {
      Shapes evidence =
          column.hasAny(DAY_FIRST, MONTH_FIRST) ? column : shapesIn(table, file, Shapes.DATES);
      if (evidence.hasAny(DAY_FIRST) != evidence.hasAny(MONTH_FIRST)) {
        Order order = evidence.hasAny(DAY_FIRST) ? Order.DAY_FIRST : Order.MONTH_FIRST;
        return new Notation(PLAIN.point, PLAIN.comma, order);
      }
    }
    return PLAIN;
  }

  /** Whether the rows after a file's first ones could change how this column is read. */
  static boolean needsAllRows(FileTable table, FileLayout file, Shapes column, DataType type) {
    if (isTemporal(type)) {
      return table.dateFormat() == null
          && (column.isEmpty() || column.hasAny(Shape.DAY_OR_MONTH_FIRST));
    }
    if (!type.isNumeric() || table.decimalSeparator() != null) {
      return false;
    }
    boolean settled = column.overlaps(POINT_IS_DECIMAL) || column.overlaps(COMMA_IS_DECIMAL);
    return column.isEmpty()
        || column.hasAny(Shape.COMMA_AMBIGUOUS)
        || (!settled
            && !pointIsCustomary(file)
            && (!type.isInteger() || column.hasAny(Shape.POINT_AMBIGUOUS)));
  }

  static boolean isTemporal(DataType type) {
    return type.equals(DataType.DATE) || type.equals(DataType.TIMESTAMP);
  }

  private static Notation ofNumbers(
      FileTable table, FileLayout file, Shapes column, DataType type) {
    Written setting = table.decimalSeparator();
    if (setting != null) {
      return setting.text().equals(",")
          ? new Notation(Mark.THOUSANDS, Mark.DECIMAL, Order.UNKNOWN)
          : new Notation(Mark.DECIMAL, Mark.THOUSANDS, Order.UNKNOWN);
    }
    boolean ownEvidence = column.overlaps(POINT_IS_DECIMAL) || column.overlaps(COMMA_IS_DECIMAL);
    Shapes evidence = ownEvidence ? column : shapesIn(table, file, Shapes.NUMBERS);
    boolean point = evidence.overlaps(POINT_IS_DECIMAL);
    boolean comma = evidence.overlaps(COMMA_IS_DECIMAL);
    if (point == comma) {
      boolean customary = !point && pointIsCustomary(file);
      return new Notation(
          customary ? Mark.DECIMAL : Mark.UNKNOWN,
          customary && type.isInteger() ? Mark.THOUSANDS : Mark.UNKNOWN,
          Order.UNKNOWN);
    }
    // In a column of 1.5 and 1,234 the comma may be a slip: no number format writes both.
    Shapes grouped =
        Shapes.of(
            COMMA_GROUPED_WHOLE,
            COMMA_GROUPED_FRACTION,
            POINT_GROUPED_WHOLE,
            POINT_GROUPED_FRACTION);
    Mark other = !ownEvidence || column.overlaps(grouped) ? Mark.THOUSANDS : Mark.UNKNOWN;
    if (point) {
      return new Notation(Mark.DECIMAL, other, Order.UNKNOWN);
    }
    // Among commas, another column's "1,2" may be a list rather than a number.
    boolean doubtful = !ownEvidence && pointIsCustomary(file) && !type.isInteger();
    return new Notation(doubtful ? Mark.UNKNOWN : other, Mark.DECIMAL, Order.UNKNOWN);
  }

  /** Where a comma is the decimal separator, programs put something else between fields. */
  private static boolean pointIsCustomary(FileLayout file) {
    CsvDialect csv = file.csv();
    return csv == null || csv.delimiter().equals(",");
  }

  /** The shapes in those columns that hold only one kind of value, and are not declared text. */
  private static Shapes shapesIn(FileTable table, FileLayout file, Shapes kind) {
    Shapes all = Shapes.NONE;
    for (Field field : file.fields()) {
      boolean text =
          table.columns().stream()
              .anyMatch(c -> c.type().isText() && c.name().text().equalsIgnoreCase(field.name()));
      if (!text && field.shapes().areAll(kind)) {
        all = all.plus(field.shapes());
      }
    }
    return all;
  }
}
