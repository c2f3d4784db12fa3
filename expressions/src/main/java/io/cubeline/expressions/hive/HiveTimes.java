package io.cubeline.expressions.hive;

import static io.cubeline.expressions.hive.HiveCasts.as;
import static io.cubeline.expressions.hive.HiveCasts.quote;
import static io.cubeline.expressions.hive.HiveSql.exact;
import static io.cubeline.expressions.hive.HiveSql.fill;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.DatePattern;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term.Call;
import io.cubeline.expressions.term.Terms;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Functions of dates and timestamps in HiveQL. Hive's own unix_timestamp, from_unixtime and
 * date_format go through the session's zone, which users' views may rely on, so they are not used.
 */
final class HiveTimes {
  private static final String EPOCH_DAY = "datediff($0, DATE '1970-01-01')";
  private static final String DAYS_SINCE_MONDAY = "pmod(" + EPOCH_DAY + " + 3, 7)";
  private static final Pattern FORMAT_PART = Pattern.compile("%-?.|[^%]+", Pattern.DOTALL);

  private HiveTimes() {}

  static HiveSql write(Call call, List<String> parts) {
    String value = as(value(call, parts), call.type());
    return call.is(Op.DATE_ADD) || call.is(Op.ADD_MONTHS)
        ? new HiveSql(
            value, HiveCasts.cast(parts.get(1), call.argument(1).type(), DataType.INT).overflow())
        : exact(value);
  }

  private static String value(Call call, List<String> parts) {
    return switch (call.op()) {
      case DAYOFWEEK -> fill("pmod(" + EPOCH_DAY + " + 4, 7) + 1", parts);
      case DAYOFYEAR -> dayOfYear(parts.get(0));
      // A week belongs to the year of its Thursday.
      case WEEKOFYEAR ->
          "("
              + dayOfYear(fill("date_add($0, 3 - " + DAYS_SINCE_MONDAY + ")", parts))
              + " + 6) DIV 7";
      case DATE_ADD, ADD_MONTHS -> fill(call.op().spelling() + "($0, CAST($1 AS INT))", parts);
      case DATE_TRUNC -> startOf(constant(call, 0), parts.get(1));
      case DATE_FORMAT -> format(new DatePattern(constant(call, 1)), parts.get(0));
      case UNIX_TIMESTAMP ->
          fill(EPOCH_DAY, as(parts.get(0), DataType.DATE))
              + fill(" * 86400L + hour($0) * 3600 + minute($0) * 60 + second($0)", parts);
      case TIMESTAMP_SECONDS -> plusSeconds("TIMESTAMP '1970-01-01 00:00:00'", parts.get(0));
      case PLUS_MONTHS -> plusMonths(parts.get(0), parts.get(1));
      case PLUS_SECONDS -> plusSeconds(parts.get(0), parts.get(1));
      default -> call.op().spelling() + "(" + String.join(", ", parts) + ")";
    };
  }

  private static String dayOfYear(String date) {
    return fill("datediff($0, trunc($0, 'YYYY')) + 1", date);
  }

  /** An interval of months would take old dates through the Julian calendar. */
  private static String plusMonths(String time, String months) {
    String day = as(time, DataType.DATE);
    String first = fill("CAST(add_months(trunc($0, 'MM'), CAST($1 AS INT)) AS DATE)", day, months);
    return fill(
        "$0 + INTERVAL (datediff($2, $1) + least(day($1), day(last_day($2))) - 1) DAY",
        as(time, DataType.TIMESTAMP),
        day,
        first);
  }

  private static String plusSeconds(String time, String seconds) {
    return fill(
        "$0 + INTERVAL (CAST($1 DIV 86400 AS INT)) DAY + INTERVAL (CAST($1 % 86400 AS INT)) SECOND",
        time, seconds);
  }

  private static String startOf(String unit, String time) {
    String day = as(time, DataType.DATE);
    return switch (unit) {
      case "year" -> fill("trunc($0, 'YYYY')", day);
      case "quarter" -> fill("trunc($0, 'Q')", day);
      case "month" -> fill("trunc($0, 'MM')", day);
      case "week" -> fill("date_sub($0, " + DAYS_SINCE_MONDAY + ")", day);
      case "day" -> day;
      case "hour" -> fill("concat($0, ':00:00')", digits(time, 1, 13));
      case "minute" -> fill("concat($0, ':00')", digits(time, 1, 16));
      default -> digits(time, 1, 19);
    };
  }

  private static String format(DatePattern pattern, String time) {
    // The first part makes the result NULL for NULL, even if the pattern has no field.
    return FORMAT_PART
        .matcher(pattern.strftime())
        .results()
        .map(part -> field(part.group(), time))
        .collect(joining(", ", "concat(" + digits(time, 1, 0) + ", ", ")"));
  }

  private static String field(String strftime, String time) {
    return switch (strftime) {
      case "%Y" -> digits(time, 1, 4);
      case "%y" -> digits(time, 3, 2);
      case "%m" -> digits(time, 6, 2);
      case "%d" -> digits(time, 9, 2);
      case "%H" -> digits(time, 12, 2);
      case "%M" -> digits(time, 15, 2);
      case "%S" -> digits(time, 18, 2);
      case "%g" -> fill("substr(concat($0, '000'), 1, 3)", digits(time, 21, 3));
      case "%-m", "%-d", "%-H" ->
          as(as(field(strftime.replace("-", ""), time), DataType.INT), DataType.STRING);
      case "%B", "%b" ->
          choose(
              as(digits(time, 6, 2), DataType.INT),
              Stream.of(Month.values())
                  .map(month -> month.getDisplayName(style(strftime), Locale.US)));
      case "%A", "%a" ->
          choose(
              fill(DAYS_SINCE_MONDAY + " + 1", as(time, DataType.DATE)),
              Stream.of(DayOfWeek.values())
                  .map(day -> day.getDisplayName(style(strftime), Locale.US)));
      default -> quote(strftime.replace("%%", "%"));
    };
  }

  private static TextStyle style(String strftime) {
    return Character.isUpperCase(strftime.charAt(1)) ? TextStyle.FULL : TextStyle.SHORT;
  }

  private static String choose(String position, Stream<String> names) {
    return names.map(HiveCasts::quote).collect(joining(", ", "elt(" + position + ", ", ")"));
  }

  /** A part of {@code yyyy-MM-dd HH:mm:ss.SSS}. */
  private static String digits(String time, int from, int count) {
    return "substr(" + as(time, DataType.STRING) + ", " + from + ", " + count + ")";
  }

  private static String constant(Call call, int position) {
    return requireNonNull(Terms.constantOf(call.argument(position))).toString();
  }
}
