package io.cubeline.steps.ready;

import static com.google.common.base.Strings.lenientFormat;

import com.google.common.collect.Comparators;
import io.cubeline.core.definition.ReadyRule;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Arrival;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Applies a {@code ready} rule to what has arrived of one table's day, from whichever source. */
final class DayRules {
  private final String table;
  private final DayRange day;
  private final List<Arrival> arrivals;

  /** The day is {@link DayRange#ALL} for a table that is read whole. There is an arrival. */
  DayRules(String table, DayRange day, List<Arrival> arrivals) {
    this.table = table;
    this.day = day;
    this.arrivals = arrivals;
  }

  List<Wait> unmet(ReadyRule rule, Instant now, Configuration configuration) throws IOException {
    List<Wait> waits = new ArrayList<>();
    checkPartitions(rule.partitions()).ifPresent(waits::add);
    if (rule.marker() != null) {
      checkMarker(rule.marker(), configuration).ifPresent(waits::add);
    }
    checkQuiet(rule.quietFor(), now).ifPresent(waits::add);
    return waits;
  }

  private Optional<Wait> checkPartitions(int wanted) {
    long found = arrivals.stream().map(Arrival::partition).distinct().count();
    return found >= wanted
        ? Optional.empty()
        : unmet(
            Wait.Rule.PARTITIONS,
            lenientFormat(
                "it has %s of %s partitions. Try again once the rest have arrived.",
                found, wanted));
  }

  private Optional<Wait> checkQuiet(Duration quietFor, Instant now) {
    Arrival last = Collections.max(arrivals, Comparator.comparing(Arrival::changed));
    Instant quiet = last.changed().plus(quietFor);
    return quietFor.isZero() || !now.isBefore(quiet)
        ? Optional.empty()
        : unmet(
            Wait.Rule.QUIET_FOR,
            lenientFormat(
                "%s changed at %s, which is too recent for quiet_for. Try again after %s.",
                last.partition(),
                last.changed().truncatedTo(ChronoUnit.SECONDS),
                quiet.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1)));
  }

  private Optional<Wait> checkMarker(ReadyRule.Marker marker, Configuration configuration)
      throws IOException {
    String name = marker.nameOn(day.from());
    for (Map.Entry<Path, Instant> folder : lastChangeByFolder().entrySet()) {
      Optional<FileStatus> found = find(name, folder.getKey(), configuration);
      String place = Warehouse.display(folder.getKey());
      if (found.isEmpty()) {
        return unmet(
            Wait.Rule.MARKER,
            lenientFormat("there is no %s in %s. Try again once it is there.", name, place));
      }
      // Where days share a folder and a marker, the one that is there may be yesterday's.
      boolean ofThisDay = day.isAll() || marker.namesDay() || spellsDay(folder.getKey());
      if (!ofThisDay && found.get().getModificationTime() < folder.getValue().toEpochMilli()) {
        return unmet(
            Wait.Rule.MARKER,
            lenientFormat(
                "the %s in %s is older than the day's files. Try again once it is written anew.",
                name, place));
      }
    }
    return Optional.empty();
  }

  private Map<Path, Instant> lastChangeByFolder() {
    Map<Path, Instant> folders = new TreeMap<>();
    for (Arrival arrival : arrivals) {
      if (arrival.folder() == null) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            "The table "
                + table
                + " has no folder in which a marker could be. Use another ready rule.");
      }
      folders.merge(arrival.folder(), arrival.changed(), Comparators::max);
    }
    return folders;
  }

  /** In the folder, or in one above it that is still the day's own, as over its hours. */
  private Optional<FileStatus> find(String name, Path folder, Configuration configuration)
      throws IOException {
    try {
      return Optional.of(folder.getFileSystem(configuration).getFileStatus(new Path(folder, name)));
    } catch (FileNotFoundException absent) {
      Path above = folder.getParent();
      return above != null && spellsDay(above)
          ? find(name, above, configuration)
          : Optional.empty();
    }
  }

  /** As in dt=2024-03-01, 20240301 or year=2024/month=3/day=1. */
  private boolean spellsDay(Path folder) {
    LocalDate date = day.from();
    String spellings =
        lenientFormat(
            "(?<!\\d)(%s|%s\\D+0?%s\\D+0?%s(?!\\d))",
            date.format(DateTimeFormatter.BASIC_ISO_DATE),
            date.getYear(),
            date.getMonthValue(),
            date.getDayOfMonth());
    return Pattern.compile(spellings).matcher(folder.toUri().getPath()).find();
  }

  private Optional<Wait> unmet(Wait.Rule rule, String why) {
    return Optional.of(
        new Wait(
            table,
            day,
            rule,
            "The table " + table + " is not ready" + Wait.naming(day) + ": " + why));
  }
}
