package io.cubeline.expressions.term;

import static io.cubeline.core.type.DataType.MAX_PRECISION;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import java.util.Optional;

/** Hive's rules for the types of results. */
public final class Types {
  /** A result that needs over 38 digits gives up decimal places, but keeps this many. */
  private static final int KEPT_SCALE = 6;

  private Types() {}

  public static boolean isTime(DataType type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP;
  }

  public static boolean isExact(DataType type) {
    return type.isInteger() || type.kind() == Kind.DECIMAL;
  }

  /** The type that holds the values of both, if they are of one family. */
  public static Optional<DataType> common(DataType left, DataType right) {
    if (left.equals(right)) {
      return Optional.of(left);
    }
    if (left.isText() && right.isText()) {
      return Optional.of(DataType.STRING);
    }
    if (isTime(left) && isTime(right)) {
      return Optional.of(DataType.TIMESTAMP);
    }
    if (!left.isNumeric() || !right.isNumeric()) {
      return Optional.empty();
    }
    if (left.isFloating() || right.isFloating()) {
      boolean wide = left.kind() == Kind.DOUBLE || right.kind() == Kind.DOUBLE;
      return Optional.of(wide ? DataType.DOUBLE : DataType.FLOAT);
    }
    if (left.isInteger() && right.isInteger()) {
      return Optional.of(wholeDigits(left) > wholeDigits(right) ? left : right);
    }
    return Optional.of(
        decimal(
            Math.max(wholeDigits(left), wholeDigits(right)),
            Math.max(left.scale(), right.scale())));
  }

  /** Whether a cast keeps every value as it is, and so keeps their order and keeps them apart. */
  public static boolean isLossless(DataType from, DataType to) {
    if (from.equals(to)) {
      return true;
    }
    if (isExact(from) && isExact(to)) {
      return (from.isInteger() || !to.isInteger())
          && wholeDigits(from) <= wholeDigits(to)
          && from.scale() <= to.scale();
    }
    return switch (to.kind()) {
      case STRING -> from.isText();
      case VARCHAR -> from.kind() == Kind.VARCHAR && from.precision() <= to.precision();
      case TIMESTAMP -> from.kind() == Kind.DATE;
      case DOUBLE -> from.kind() == Kind.FLOAT || from.isIntegerOfUpTo32Bits();
      default -> false;
    };
  }

  /** The digits before the point of an integer or decimal type. */
  public static int wholeDigits(DataType type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INT -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  static DataType ofDecimalArithmetic(Op op, DataType left, DataType right) {
    int a = wholeDigits(left);
    int b = wholeDigits(right);
    int scale = Math.max(left.scale(), right.scale());
    return switch (op) {
      case MULTIPLY -> decimal(a + b + 1, left.scale() + right.scale());
      case DIVIDE ->
          decimal(a + right.scale(), Math.max(KEPT_SCALE, left.scale() + right.precision() + 1));
      case MOD -> decimal(Math.min(a, b), scale);
      default -> decimal(Math.max(a, b) + 1, scale);
    };
  }

  static DataType decimal(int wholeDigits, int scale) {
    if (wholeDigits + scale <= MAX_PRECISION) {
      return DataType.decimal(Math.max(1, wholeDigits + scale), scale);
    }
    return DataType.decimal(
        MAX_PRECISION, Math.max(MAX_PRECISION - wholeDigits, Math.min(scale, KEPT_SCALE)));
  }

  public static DataType ofSum(DataType number) {
    if (number.kind() == Kind.DECIMAL) {
      return DataType.decimal(Math.min(MAX_PRECISION, number.precision() + 10), number.scale());
    }
    return number.isInteger() ? DataType.BIGINT : DataType.DOUBLE;
  }

  public static DataType ofAverage(DataType number) {
    if (number.kind() != Kind.DECIMAL) {
      return DataType.DOUBLE;
    }
    int scale = Math.min(number.scale() + 4, MAX_PRECISION - wholeDigits(number));
    return DataType.decimal(wholeDigits(number) + scale, scale);
  }
}
