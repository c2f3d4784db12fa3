package io.cubeline.core.measure;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads final results from a row of partial ones. Each method takes the columns of {@link
 * Slot#of(Measure.Function, DataType, int)} for its function, in that order.
 */
public final class MeasureValues {
  private MeasureValues() {}

  /** How many values were not NULL. It serves for the columns of a sum or an extreme too. */
  public static long count(List<MeasureColumn> columns, int row) {
    return ((SumColumn) columns.get(0)).low(row) - ((SumColumn) columns.get(1)).low(row);
  }

  /**
   * A Double for a floating type, and otherwise an exact BigDecimal of the type's scale, which the
   * caller must check against its result type. Null if there were no values.
   */
  public static @Nullable Number sum(DataType type, List<MeasureColumn> columns, int row) {
    if (count(columns, row) == 0) {
      return null;
    }
    if (type.isFloating()) {
      return ((DoubleSumColumn) columns.get(2)).get(row);
    }
    BigInteger sum = ((SumColumn) columns.get(2)).exact(row);
    if (!type.fitsLong()) {
      sum = sum.add(((SumColumn) columns.get(3)).exact(row).shiftLeft(Long.SIZE));
    }
    return new BigDecimal(sum, type.scale());
  }

  /** A minimum or maximum as {@link ValueCodec} gives it, or null if there were no values. */
  public static @Nullable Object extreme(DataType type, List<MeasureColumn> columns, int row) {
    if (count(columns, row) == 0) {
      return null;
    }
    return type.fitsLong()
        ? ValueCodec.fromLong(type, ((ExtremeColumn) columns.get(2)).get(row))
        : ValueCodec.fromBytes(
            type, requireNonNull(((BytesExtremeColumn) columns.get(2)).get(row)));
  }

  public static long distinctCount(List<MeasureColumn> columns, int row) {
    return ((IdSetColumn) columns.get(0)).cardinality(row);
  }
}
