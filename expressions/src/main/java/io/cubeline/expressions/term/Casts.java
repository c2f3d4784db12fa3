package io.cubeline.expressions.term;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts values between types. Text that does not spell a value of the type becomes NULL.
 *
 * <p>The patterns say which text does, in their first group. Dialects use them too, since engines
 * differ in what they accept.
 */
public final class Casts {
  public static final Pattern INTEGER = Pattern.compile("^ *([+-]?[0-9]+)(?:\\.[0-9]*)? *$");
  public static final Pattern NUMBER =
      Pattern.compile(
          "^ *([+-]?(?:(?:[0-9]+(?:\\.[0-9]*)?|\\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?|Infinity|NaN))"
              + " *$");
  public static final Pattern DATE =
      Pattern.compile("^ *(([0-9]{4})-([0-9]{1,2})-([0-9]{1,2}))(?:[ T].*)?$");
  public static final Pattern TIMESTAMP =
      Pattern.compile(
          "^ *(([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})"
              + "(?:[ T]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(\\.[0-9]{1,9})?)?)?) *$");

  /** In lower case. All other text is true. */
  public static final List<String> FALSE_WORDS = List.of("", "0", "false", "no", "off");

  private Casts() {}

  static boolean exists(DataType from, DataType to) {
    if (from.isText()) {
      return true;
    }
    if (to.isText()) {
      // No two engines print a double alike.
      return !from.isFloating();
    }
    return Types.isTime(from) == Types.isTime(to);
  }

  public static @Nullable Object cast(Object value, DataType to) {
    if (to.isText()) {
      String text = Values.text(value);
      return to.kind() == Kind.VARCHAR ? TextFunctions.left(text, to.precision()) : text;
    }
    if (value instanceof String text) {
      return read(text, to);
    }
    if (value instanceof Boolean truth) {
      return cast(truth ? 1L : 0L, to);
    }
    return switch (to.kind()) {
      case BOOLEAN -> ((Number) value).doubleValue() != 0;
      case FLOAT -> toFloat((Number) value);
      case DOUBLE -> ((Number) value).doubleValue();
      case DATE -> value instanceof LocalDateTime time ? time.toLocalDate() : value;
      case TIMESTAMP -> value instanceof LocalDate day ? day.atStartOfDay() : value;
      default -> toExact((Number) value, to);
    };
  }

  private static Object toExact(Number number, DataType to) {
    if (to.isInteger() && number instanceof Long integer) {
      return Values.fit(integer.longValue(), to);
    }
    if (to.isInteger()
        && !(number instanceof BigDecimal)
        && Double.isFinite(number.doubleValue())) {
      return Values.fit(new BigDecimal(number.doubleValue()), to);
    }
    return Values.fit(Values.decimal(number), to);
  }

  private static float toFloat(Number number) {
    float narrow = number.floatValue();
    if (Float.isInfinite(narrow) && Double.isFinite(number.doubleValue())) {
      throw Values.overflow(Values.text(number), DataType.FLOAT);
    }
    return narrow;
  }

  /** The pattern of the text that spells a number, a date or a timestamp of this type. */
  public static Pattern spellingOf(DataType type) {
    return switch (type.kind()) {
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      default -> type.isInteger() ? INTEGER : NUMBER;
    };
  }

  private static @Nullable Object read(String text, DataType to) {
    if (to.kind() == Kind.BOOLEAN) {
      return !FALSE_WORDS.contains(text.toLowerCase(Locale.ROOT));
    }
    Matcher parts = spellingOf(to).matcher(text);
    if (!parts.matches()) {
      return null;
    }
    try {
      return switch (to.kind()) {
        case FLOAT -> Float.parseFloat(parts.group(1));
        case DOUBLE -> Double.parseDouble(parts.group(1));
        case DATE -> day(parts);
        case TIMESTAMP ->
            day(parts).atTime(number(parts, 5), number(parts, 6), number(parts, 7), nanos(parts));
        default -> Values.fitOrNull(new BigDecimal(parts.group(1)), to);
      };
    } catch (DateTimeException | NumberFormatException notOfThisType) {
      return null;
    }
  }

  private static LocalDate day(Matcher parts) {
    return LocalDate.of(number(parts, 2), number(parts, 3), number(parts, 4));
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static int nanos(Matcher parts) {
    String fraction = parts.group(8);
    return fraction == null ? 0 : new BigDecimal(fraction).movePointRight(6).intValue() * 1000;
  }
}
