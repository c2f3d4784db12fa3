package io.cubeline.expressions.term;

import static io.cubeline.core.type.DataType.BIGINT;
import static io.cubeline.core.type.DataType.DATE;
import static io.cubeline.core.type.DataType.INT;
import static io.cubeline.core.type.DataType.STRING;
import static io.cubeline.core.type.DataType.TIMESTAMP;
import static io.cubeline.expressions.term.Terms.call;
import static java.time.temporal.TemporalAdjusters.lastDayOfMonth;

import io.cubeline.core.error.Spelling;
import io.cubeline.core.type.DataType;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of dates and timestamps: their types and their values. None depends on a zone. */
final class TimeFunctions {
  static final List<String> NAMES =
      List.of(
          "year",
          "quarter",
          "month",
          "weekofyear",
          "week",
          "day",
          "dayofmonth",
          "dayofweek",
          "dayofyear",
          "hour",
          "minute",
          "second",
          "to_date",
          "date",
          "date_add",
          "date_sub",
          "datediff",
          "add_months",
          "last_day",
          "trunc",
          "date_trunc",
          "date_format",
          "unix_timestamp",
          "from_unixtime",
          "timestamp_seconds");

  private static final List<String> UNITS =
      List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

  private TimeFunctions() {}

  static @Nullable Term bind(Arguments given) {
    return switch (given.function()) {
      case "year" -> field(Op.YEAR, given, DATE);
      case "quarter" -> field(Op.QUARTER, given, DATE);
      case "month" -> field(Op.MONTH, given, DATE);
      case "weekofyear", "week" -> field(Op.WEEKOFYEAR, given, DATE);
      case "day", "dayofmonth" -> field(Op.DAY, given, DATE);
      case "dayofweek" -> field(Op.DAYOFWEEK, given, DATE);
      case "dayofyear" -> field(Op.DAYOFYEAR, given, DATE);
      case "hour" -> field(Op.HOUR, given, TIMESTAMP);
      case "minute" -> field(Op.MINUTE, given, TIMESTAMP);
      case "second" -> field(Op.SECOND, given, TIMESTAMP);
      case "to_date", "date" -> given.expect(1).time(0, DATE);
      case "date_add" -> call(Op.DATE_ADD, DATE, given.expect(2).time(0, DATE), given.integer(1));
      case "date_sub" ->
          Functions.apply(
              "date_add", given.expect(2).time(0, DATE), Functions.apply("-", given.integer(1)));
      case "datediff" -> call(Op.DATEDIFF, INT, given.expect(2).time(0, DATE), given.time(1, DATE));
      case "add_months" ->
          call(Op.ADD_MONTHS, DATE, given.expect(2).time(0, DATE), given.integer(1));
      case "last_day" -> call(Op.LAST_DAY, DATE, given.expect(1).time(0, DATE));
      case "trunc" ->
          Terms.cast(truncate(truncUnit(given.expect(2)), given.time(0, TIMESTAMP)), DATE);
      case "date_trunc" -> truncate(given.expect(2).constantText(0), given.time(1, TIMESTAMP));
      case "date_format" -> format(given.expect(2).time(0, TIMESTAMP), given.constantText(1));
      case "unix_timestamp" -> call(Op.UNIX_TIMESTAMP, BIGINT, given.expect(1).time(0, TIMESTAMP));
      case "timestamp_seconds" -> call(Op.TIMESTAMP_SECONDS, TIMESTAMP, given.expect(1).integer(0));
      case "from_unixtime" ->
          format(
              call(Op.TIMESTAMP_SECONDS, TIMESTAMP, given.expect(1, 2).integer(0)),
              given.size() == 2 ? given.constantText(1) : "yyyy-MM-dd HH:mm:ss");
      case "+ months" -> {
        DataType type = given.get(0).type().equals(DATE) ? DATE : TIMESTAMP;
        yield call(Op.PLUS_MONTHS, type, given.time(0, type), given.integer(1));
      }
      case "+ seconds" ->
          call(Op.PLUS_SECONDS, TIMESTAMP, given.time(0, TIMESTAMP), given.integer(1));
      default -> null;
    };
  }

  private static Term field(Op op, Arguments given, DataType of) {
    return call(op, INT, given.expect(1).time(0, of));
  }

  private static String truncUnit(Arguments given) {
    return switch (given.constantText(1).toUpperCase(Locale.ROOT)) {
      case "YEAR", "YYYY", "YY" -> "year";
      case "QUARTER", "Q" -> "quarter";
      case "MONTH", "MON", "MM" -> "month";
      default ->
          throw new ExpressionException("trunc takes the unit 'YEAR', 'QUARTER' or 'MONTH'.");
    };
  }

  private static Term truncate(String written, Term timestamp) {
    String unit = written.toLowerCase(Locale.ROOT);
    if (!UNITS.contains(unit)) {
      throw new ExpressionException(
          "'" + written + "' is not a unit of time." + Spelling.hint(written, UNITS));
    }
    return call(Op.DATE_TRUNC, TIMESTAMP, Terms.text(unit), timestamp);
  }

  private static Term format(Term timestamp, String pattern) {
    return call(Op.DATE_FORMAT, STRING, timestamp, Terms.text(new DatePattern(pattern).text()));
  }

  static Object evaluate(Op op, Object[] values) {
    try {
      return switch (op) {
        case DATE_TRUNC -> startOf((String) values[0], (LocalDateTime) values[1]);
        case TIMESTAMP_SECONDS -> LocalDateTime.ofEpochSecond((Long) values[0], 0, ZoneOffset.UTC);
        default -> of(op, (Temporal) values[0], values[values.length - 1]);
      };
    } catch (DateTimeException | ArithmeticException outOfRange) {
      throw new ExpressionException(
          op.spelling() + " of " + List.of(values) + " lies outside the range of dates.");
    }
  }

  private static Object of(Op op, Temporal time, Object other) {
    return switch (op) {
      case YEAR -> time.getLong(ChronoField.YEAR);
      case QUARTER -> time.getLong(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> time.getLong(ChronoField.MONTH_OF_YEAR);
      case WEEKOFYEAR -> time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> time.getLong(ChronoField.DAY_OF_MONTH);
      case DAYOFWEEK -> time.getLong(ChronoField.DAY_OF_WEEK) % 7 + 1;
      case DAYOFYEAR -> time.getLong(ChronoField.DAY_OF_YEAR);
      case HOUR -> time.getLong(ChronoField.HOUR_OF_DAY);
      case MINUTE -> time.getLong(ChronoField.MINUTE_OF_HOUR);
      case SECOND -> time.getLong(ChronoField.SECOND_OF_MINUTE);
      case DATE_ADD -> time.plus((Long) other, ChronoUnit.DAYS);
      case DATEDIFF -> ChronoUnit.DAYS.between((Temporal) other, time);
      case ADD_MONTHS -> {
        Temporal moved = time.plus((Long) other, ChronoUnit.MONTHS);
        yield time.equals(time.with(lastDayOfMonth())) ? moved.with(lastDayOfMonth()) : moved;
      }
      case LAST_DAY -> time.with(lastDayOfMonth());
      case UNIX_TIMESTAMP -> ((LocalDateTime) time).toEpochSecond(ZoneOffset.UTC);
      case PLUS_MONTHS -> time.plus((Long) other, ChronoUnit.MONTHS);
      case PLUS_SECONDS -> time.plus((Long) other, ChronoUnit.SECONDS);
      default -> throw new IllegalArgumentException(op + " of a time");
    };
  }

  private static LocalDateTime startOf(String unit, LocalDateTime time) {
    LocalDate day = time.toLocalDate();
    return switch (unit) {
      case "year" -> day.withDayOfYear(1).atStartOfDay();
      case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
      case "month" -> day.withDayOfMonth(1).atStartOfDay();
      case "week" -> day.with(DayOfWeek.MONDAY).atStartOfDay();
      case "day" -> day.atStartOfDay();
      case "hour" -> time.truncatedTo(ChronoUnit.HOURS);
      case "minute" -> time.truncatedTo(ChronoUnit.MINUTES);
      default -> time.truncatedTo(ChronoUnit.SECONDS);
    };
  }
}
