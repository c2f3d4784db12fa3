package io.cubeline.core.definition;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a cube's {@code schedule}, {@code lag_days} and {@code start}. */
final class ScheduleReader {
  private static final int MAX_LAG_DAYS = 366;
  private static final Pattern DAILY =
      Pattern.compile("([0-5]?[0-9]) +([01]?[0-9]|2[0-3]) +\\* +\\* +\\*");

  private ScheduleReader() {}

  static Schedule read(Section cube) {
    Written cron = cube.textOrNull("schedule");
    Written start = cube.textOrNull("start");
    return new Schedule(
        cron == null ? Schedule.DEFAULT.time() : time(cron),
        cube.optional("lag_days")
            .map(lag -> lag.asNumber("'lag_days'", 0, MAX_LAG_DAYS))
            .orElse(Schedule.DEFAULT.lagDays()),
        start == null ? null : day(start));
  }

  private static @Nullable LocalTime time(Written cron) {
    if (cron.text().equalsIgnoreCase("none")) {
      return null;
    }
    Matcher fields = DAILY.matcher(cron.text());
    if (!fields.matches()) {
      throw cron.error(
          "A run builds one day, so 'schedule' must fire once every day, but is '"
              + cron
              + "'. Give a minute and an hour, as in \"30 2 * * *\", or write none.");
    }
    return LocalTime.of(Integer.parseInt(fields.group(2)), Integer.parseInt(fields.group(1)));
  }

  private static LocalDate day(Written start) {
    String wrong =
        "'start' must be a day from 1970 to 2999, as in 2023-01-01, but is '" + start + "'.";
    try {
      LocalDate day = LocalDate.parse(start.text());
      if (day.getYear() < 1970 || day.getYear() > 2999) {
        throw start.error(wrong);
      }
      return day;
    } catch (DateTimeParseException e) {
      throw start.error(wrong);
    }
  }
}
