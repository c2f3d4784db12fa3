package io.cubeline.steps.ready;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that a build waits for.
 *
 * @param table null if only the message tells
 * @param days {@link DayRange#ALL} if it concerns no day in particular
 * @param message sentences on what is missing, and what can be done
 */
public record Wait(@Nullable String table, DayRange days, Rule rule, String message) {
  private static final int MOST_NAMED = 5;

  /** What is not met. The names are printed as JSON, so they never change. */
  public enum Rule {
    /** A table has no files yet, or they are changing. */
    FILES,
    ROWS,
    QUIET_FOR,
    PARTITIONS,
    MARKER
  }

  /** Fails as "not now", unless there is nothing to wait for. */
  public static void requireNone(List<Wait> waits) {
    if (!waits.isEmpty()) {
      int more = waits.size() - MOST_NAMED;
      throw new CubelineException(
          ErrorCode.SOURCE_NOT_READY,
          waits.stream().limit(MOST_NAMED).map(Wait::message).collect(joining("\n"))
              + (more > 0 ? "\nAnd " + more + " more." : ""));
    }
  }

  public CubelineException failure() {
    return new CubelineException(ErrorCode.SOURCE_NOT_READY, message);
  }

  public static Wait forRows(CubeModel cube, DayRange days) {
    return new Wait(
        cube.fact().name(),
        days,
        Rule.ROWS,
        lenientFormat(
            "The table %s has no rows%s. Try again once they have arrived or, if there are to be"
                + " none, pass --allow-empty.",
            cube.fact().name(), naming(days)));
  }

  /** For {@code --all}, which takes its days from the rows. */
  public static Wait forAnyDay(CubeModel cube) {
    return new Wait(
        cube.fact().name(),
        DayRange.ALL,
        Rule.ROWS,
        lenientFormat(
            "The table %s has no rows with a day, so --all has no days to build. Try again once"
                + " they have arrived.",
            cube.fact().name()));
  }

  /** For the days of a daily lookup that the fact table has and it lacks. */
  public static List<Wait> forLookup(
      CubeModel.Join join, Set<LocalDate> ofFact, Set<LocalDate> ofLookup) {
    String table = join.table().name();
    return DayRange.runsOf(Sets.difference(ofFact, ofLookup)).stream()
        .map(
            days ->
                new Wait(
                    table,
                    days,
                    Rule.ROWS,
                    lenientFormat(
                        "The daily lookup %s has no rows for %s. Try again once they have arrived"
                            + " or, if it need not have every day, set daily: false on the join '%s'.",
                        table, days, join.alias())))
        .toList();
  }

  static String naming(DayRange days) {
    return days.isAll() ? "" : " for " + days;
  }
}
