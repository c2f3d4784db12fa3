package io.cubeline.core.definition;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a day of a table must show, beside having rows, before it counts as fully written.
 *
 * @param quietFor how long ago its data must have last changed; zero if that does not matter
 * @param partitions the least number of partitions that it has; zero if that does not matter
 * @param marker the file that its writer leaves when it is done
 */
public record ReadyRule(Duration quietFor, int partitions, @Nullable Marker marker) {
  /** Rows are enough. */
  public static final ReadyRule NONE = new ReadyRule(Duration.ZERO, 0, null);

  public ReadyRule {
    checkArgument(!quietFor.isNegative() && partitions >= 0, "a negative rule");
  }

  /** The part that holds for any table, whoever writes it and in however many pieces. */
  public ReadyRule quietOnly() {
    return new ReadyRule(quietFor, 0, null);
  }

  /** A file's name, in which a date pattern in braces, as in {@code _{yyyyMMdd}}, is the day. */
  public record Marker(String pattern) {
    private static final Pattern DAY = Pattern.compile("\\{([^{}]*)}");

    public boolean namesDay() {
      return DAY.matcher(pattern).find();
    }

    public String nameOn(LocalDate day) {
      return DAY.matcher(pattern)
          .replaceAll(
              found ->
                  Matcher.quoteReplacement(
                      DateTimeFormatter.ofPattern(found.group(1), Locale.US).format(day)));
    }
  }
}
