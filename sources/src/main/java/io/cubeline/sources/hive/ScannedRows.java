package io.cubeline.sources.hive;

import static com.google.common.base.Strings.lenientFormat;

import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Arrival;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a view, or of a table that is not stored by day. Only reading them tells their days.
 */
final class ScannedRows implements DailyRows {
  /** A longer range is cut down to the days that exist before it is written out. */
  private static final int MOST_DAYS_LISTED = 4000;

  private final Hive hive;
  private final HiveTable table;
  private final @Nullable Dating dating;
  private final List<Column> hashed;

  ScannedRows(Hive hive, HiveTable table, @Nullable Dating dating, List<Column> hashed) {
    this.hive = hive;
    this.table = table;
    this.dating = dating;
    this.hashed = List.copyOf(hashed);
  }

  @Override
  public Optional<DayRange> span() {
    return days(DayRange.ALL).stream().map(DayRange::of).reduce(DayRange::span);
  }

  private List<LocalDate> days(DayRange range) {
    if (dating == null) {
      return hasRows(range) ? List.of(DayRange.ALL.from()) : List.of();
    }
    return hive.labels(dating, Hive.from(table, within(range))).stream().map(this::dayOf).toList();
  }

  @Override
  public boolean hasRows(DayRange range) {
    if (hive.anyRow(Hive.from(table, within(range)))) {
      return true;
    }
    // With a wrong format, no day would ever arrive. A view might read all history for one row.
    if (dating != null && !dating.isTime() && !table.isView()) {
      String label = CubeSql.write(dating.label());
      hive.rowByRow(
          "SELECT " + label + Hive.from(table, label + " IS NOT NULL") + " LIMIT 1",
          row -> dayOf(row.getString(1)));
    }
    return false;
  }

  @Override
  public Map<LocalDate, Fingerprint> fingerprints(DayRange range) {
    String rows =
        "SELECT "
            + Hive.label(dating)
            + " AS label, "
            + RowHash.ofColumns(hashed)
            + " AS h"
            + Hive.from(table, within(range));
    Map<LocalDate, RowHash.Sum> counted = new TreeMap<>();
    hive.rowByRow(
            "SELECT label, count(*), sum(h) FROM ("
                + rows
                + ") hashed WHERE label IS NOT NULL GROUP BY label",
            row ->
                Map.entry(dayOf(row.getString(1)), new RowHash.Sum(row.getLong(2), row.getLong(3))))
        .forEach(day -> counted.put(day.getKey(), day.getValue()));
    return fingerprintsOf(counted);
  }

  private Map<LocalDate, Fingerprint> fingerprintsOf(Map<LocalDate, RowHash.Sum> counted) {
    Map<LocalDate, Fingerprint> fingerprints = new TreeMap<>();
    counted.forEach(
        (day, sum) ->
            fingerprints.put(day, new Fingerprint(RowHash.method(hashed), sum.rows(), sum.hash())));
    return fingerprints;
  }

  @Override
  public Map<LocalDate, List<Arrival>> arrivals(DayRange range) throws IOException {
    List<Folder> folders = slice(range).listing().folders();
    Instant changed =
        folders.stream().map(Folder::changed).max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
    List<Arrival> all =
        table.hasFiles()
            ? folders.stream()
                .map(folder -> new Arrival(folder.name(), folder.path(), folder.changed()))
                .toList()
            : List.of(new Arrival(table.name(), null, changed));
    Map<LocalDate, List<Arrival>> arrivals = new TreeMap<>();
    days(range).forEach(day -> arrivals.put(day, all));
    return arrivals;
  }

  @Override
  public Slice slice(DayRange range) throws IOException {
    String condition = within(range);
    Folders.Listing listing =
        table.isView()
            ? hive.folders().behind("SELECT *" + Hive.from(table, condition))
            : new Folders.Listing(hive.folders().ofWhole(table), table.hasFiles());
    return new Slice() {
      @Override
      public String condition() {
        return condition;
      }

      @Override
      public String conditionWithUndated() {
        return dating == null ? condition : "(" + condition + " OR " + dating.undated() + ")";
      }

      @Override
      public Folders.Listing listing() {
        return listing;
      }

      @Override
      public String rowHash() {
        return RowHash.ofColumns(hashed);
      }

      @Override
      public Map<LocalDate, Fingerprint> fingerprints(Map<LocalDate, RowHash.Sum> counted) {
        return fingerprintsOf(counted);
      }
    };
  }

  @Override
  public Optional<String> whyUnpruned() throws IOException {
    if (dating == null) {
      return Optional.empty();
    }
    if (table.isView()) {
      int all = hive.folders().partitionsRead("SELECT *" + Hive.from(table, "true"));
      int some =
          hive.folders()
              .partitionsRead(
                  "SELECT *" + Hive.from(table, within(DayRange.of(LocalDate.of(1970, 1, 1)))));
      return all > 0 && some < all
          ? Optional.empty()
          : Optional.of(
              lenientFormat(
                  "A condition on %s prunes no partition behind the view %s, so each build reads all of its tables. Let the view pass on a partition key, and use that.",
                  dating.name(), table.name()));
    }
    if (!table.hasFiles()) {
      return Optional.empty();
    }
    return Optional.of(
        table.keys().isEmpty()
            ? lenientFormat(
                "The table %s has no partitions, so each build reads all of it. Partition it by %s.",
                table.name(), dating.name())
            : lenientFormat(
                "%s does not prune the table %s, so each build reads all of it. Use one of its partition keys (%s), or a computed column of those alone.",
                dating.name(), table.name(), String.join(", ", table.keys())));
  }

  private String within(DayRange range) {
    if (dating == null || range.isAll()) {
      return "true";
    }
    return dating.isTime() || range.length() <= MOST_DAYS_LISTED
        ? dating.within(range)
        : dating.among(
            days(DayRange.ALL).stream().filter(range::contains).map(dating::labelOf).toList());
  }

  private LocalDate dayOf(String label) {
    return dating == null
        ? DayRange.ALL.from()
        : dating.dayOf(label).orElseThrow(() -> dating.notADay(table, label));
  }
}
