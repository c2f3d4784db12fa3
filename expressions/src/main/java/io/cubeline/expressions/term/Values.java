package io.cubeline.expressions.term;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The order, range and text of {@link ValueCodec}'s values. */
public final class Values {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
          .toFormatter(Locale.ROOT);

  private Values() {}

  /** Compares two values of one type, or an integer with a decimal. */
  public static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return compareByCodePoint(text, (String) right);
    }
    if (left instanceof Long a && right instanceof Long b) {
      return a.compareTo(b);
    }
    if (left instanceof Double || left instanceof Float) {
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    if (left instanceof Number) {
      return decimal(left).compareTo(decimal(right));
    }
    if (left instanceof LocalDate day) {
      return day.compareTo((LocalDate) right);
    }
    if (left instanceof LocalDateTime time) {
      return time.compareTo((LocalDateTime) right);
    }
    return ((Boolean) left).compareTo((Boolean) right);
  }

  private static int compareByCodePoint(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }

  /** The value in a form in which equal values of one type are also equal in Java. */
  public static @Nullable Object key(@Nullable Object value) {
    if (value instanceof Double number) {
      return number + 0.0;
    }
    if (value instanceof Float number) {
      return number + 0.0f;
    }
    return value;
  }

  /** A number as a decimal. A floating one gives the shortest digits that name it. */
  public static BigDecimal decimal(Object number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof Long integer) {
      return BigDecimal.valueOf(integer);
    }
    if (!Double.isFinite(((Number) number).doubleValue())) {
      throw new ExpressionException(number + " is not a finite number, so it stays a double.");
    }
    return new BigDecimal(text(number));
  }

  /** Rounds half up to a decimal type, or truncates to an integer type. Overflow is an error. */
  public static Object fit(BigDecimal number, DataType type) {
    Object fitted = fitOrNull(number, type);
    if (fitted == null) {
      throw overflow(number.toString(), type);
    }
    return fitted;
  }

  static @Nullable Object fitOrNull(BigDecimal number, DataType type) {
    if (type.isInteger()) {
      var whole = number.toBigInteger();
      return whole.bitLength() < bits(type) ? whole.longValue() : null;
    }
    BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.precision() ? rounded : null;
  }

  static long fit(long number, DataType type) {
    int unused = Long.SIZE - bits(type);
    if (number << unused >> unused != number) {
      throw overflow(Long.toString(number), type);
    }
    return number;
  }

  static ExpressionException overflow(String value, DataType type) {
    return new ExpressionException(
        value + " overflows the type " + type + ". Cast to a wider type, such as double, first.");
  }

  private static int bits(DataType integer) {
    return switch (integer.kind()) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  /** The value as text, the same on every JDK. */
  public static String text(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Double number) {
      return NumberOutput.toString(number.doubleValue(), true);
    }
    if (value instanceof Float number) {
      return NumberOutput.toString(number.floatValue(), true);
    }
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    return value instanceof LocalDateTime time ? TIMESTAMP.format(time) : value.toString();
  }
}
