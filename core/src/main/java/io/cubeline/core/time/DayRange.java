package io.cubeline.core.time;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Whole days, with both ends included. */
public record DayRange(LocalDate from, LocalDate to) {
  /** Every day. It is the range of a cube without a partition. */
  public static final DayRange ALL =
      new DayRange(LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31));

  public DayRange {
    checkArgument(!to.isBefore(from), "the range from %s to %s ends before it starts", from, to);
  }

  public static DayRange of(LocalDate day) {
    return new DayRange(day, day);
  }

  /** Joins days into the fewest ranges, in order. */
  public static List<DayRange> runsOf(Collection<LocalDate> days) {
    List<DayRange> runs = new ArrayList<>();
    for (LocalDate day : new TreeSet<>(days)) {
      int last = runs.size() - 1;
      if (last >= 0 && runs.get(last).to.plusDays(1).equals(day)) {
        runs.set(last, new DayRange(runs.get(last).from, day));
      } else {
        runs.add(of(day));
      }
    }
    return List.copyOf(runs);
  }

  public boolean isAll() {
    return equals(ALL);
  }

  public long length() {
    return ChronoUnit.DAYS.between(from, to) + 1;
  }

  public Stream<LocalDate> days() {
    return from.datesUntil(to.plusDays(1));
  }

  public boolean contains(LocalDate day) {
    return !day.isBefore(from) && !day.isAfter(to);
  }

  public boolean covers(DayRange other) {
    return contains(other.from) && contains(other.to);
  }

  public boolean overlaps(DayRange other) {
    return !other.to.isBefore(from) && !other.from.isAfter(to);
  }

  /** The smallest range that covers both. */
  public DayRange span(DayRange other) {
    return new DayRange(
        from.isBefore(other.from) ? from : other.from, to.isAfter(other.to) ? to : other.to);
  }

  /** The days of this range that none of the others holds, in order. */
  public List<DayRange> minus(Collection<DayRange> others) {
    List<DayRange> rest = new ArrayList<>();
    LocalDate next = from;
    for (DayRange other :
        others.stream()
            .filter(this::overlaps)
            .sorted(Comparator.comparing(DayRange::from))
            .toList()) {
      if (other.from.isAfter(next)) {
        rest.add(new DayRange(next, other.from.minusDays(1)));
      }
      if (!other.to.isBefore(next)) {
        next = other.to.plusDays(1);
      }
    }
    if (!next.isAfter(to)) {
      rest.add(new DayRange(next, to));
    }
    return List.copyOf(rest);
  }

  @Override
  public String toString() {
    if (isAll()) {
      return "all days";
    }
    return from.equals(to) ? from.toString() : from + " to " + to;
  }
}
