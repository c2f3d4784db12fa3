package io.cubeline.expressions;

import static com.google.common.base.Strings.lenientFormat;

import io.cubeline.core.definition.Written;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks that a cube's partition gives each fact row one day. */
final class PartitionBinder {
  private static final String DEFAULT_FORMAT = "yyyy-MM-dd";

  /** Days that trip up week-based years, and days and months without their leading zeros. */
  private static final List<LocalDate> AWKWARD_DAYS =
      List.of(LocalDate.of(2024, 12, 30), LocalDate.of(2021, 1, 11), LocalDate.of(2021, 11, 1));

  private PartitionBinder() {}

  /** Returns the format of a text or integer partition, and null for a date or a timestamp. */
  static @Nullable String check(
      Written name, Term partition, @Nullable Written format, String factAlias) {
    List<String> aliases = partition.find(Term.Column.class).map(Term.Column::alias).toList();
    if (!aliases.stream().allMatch(factAlias::equals)) {
      throw name.error(
          "The partition '" + name + "' depends on a lookup. Use the fact table's own columns.");
    }
    DataType type = partition.type();
    if (Types.isTime(type)) {
      // A file's 20240301 may be read as a date already, and then the format has nothing to do.
      if (format != null) {
        checkFormat(format, false);
      }
      return null;
    }
    if (!type.isText() && !type.isInteger()) {
      throw name.error(
          lenientFormat(
              "The partition '%s' is of type %s. Use a date, a timestamp, or text or an"
                  + " integer with a partition_format.",
              name, type));
    }
    if (format != null) {
      checkFormat(format, type.isInteger());
      return format.text();
    }
    if (type.isInteger()) {
      throw name.error(
          lenientFormat(
              "The partition '%s' is an integer. Say how it spells a day, as in"
                  + " partition_format: yyyyMMdd.",
              name));
    }
    return DEFAULT_FORMAT;
  }

  private static void checkFormat(Written format, boolean digitsOnly) {
    if (!spellsDays(format.text())) {
      throw format.error(
          lenientFormat(
              "The partition_format '%s' does not spell whole days. Use the year, month"
                  + " and day and nothing else, as in yyyyMMdd or yyyy-MM-dd. For other text,"
                  + " compute a date and partition by that.",
              format));
    }
    if (digitsOnly && !formatter(format.text()).format(AWKWARD_DAYS.get(0)).matches("[0-9]+")) {
      throw format.error(
          "An integer cannot be spelled '"
              + format
              + "'. Use a format of digits, such as yyyyMMdd.");
    }
  }

  private static boolean spellsDays(String format) {
    try {
      DateTimeFormatter formatter = formatter(format);
      return AWKWARD_DAYS.stream()
          .allMatch(day -> LocalDate.parse(formatter.format(day), formatter).equals(day));
    } catch (IllegalArgumentException | DateTimeException notDays) {
      return false;
    }
  }

  private static DateTimeFormatter formatter(String format) {
    return DateTimeFormatter.ofPattern(format, Locale.US);
  }
}
