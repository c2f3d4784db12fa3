package io.cubeline.sources.hive;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.time.DayRange;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Values;
import io.cubeline.sources.Arrival;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.utils.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table whose partition keys alone give the day. The metastore and the file system
 * answer for it, so that only a build reads its rows.
 */
final class PartitionedRows implements DailyRows {
  private static final String METHOD = "hive-files-1";
  static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  /** Up to here, asking for each day is quicker than listing a large table's partitions. */
  private static final int MOST_DAYS_ASKED = 400;

  private static final short SAMPLE = 100;

  private final Hive hive;
  private final HiveTable table;
  private final @Nullable Dating dating;

  /** The keys that the day depends on. */
  private final List<Term.Column> keys;

  private final Evaluator label;

  PartitionedRows(Hive hive, HiveTable table, @Nullable Dating dating) {
    List<Term.Column> used = keysOf(dating);
    this.hive = hive;
    this.table = table;
    this.dating = dating;
    this.keys = used;
    this.label =
        Evaluator.of(
            dating == null
                ? Terms.text("")
                : dating
                    .label()
                    .replace(
                        part ->
                            part instanceof Term.Column key
                                ? new Term.Field(used.indexOf(key), key.type())
                                : null));
  }

  static boolean fits(HiveTable table, @Nullable Dating dating) {
    return !table.keys().isEmpty()
        && keysOf(dating).stream().map(Term.Column::name).allMatch(table.keys()::contains);
  }

  /** A condition for the partitions with the highest values of the first key. */
  static String latest(Hive hive, HiveTable table, TableSchema.Column firstKey, int values) {
    return hive.metastore().partitionNames(table.description()).stream()
        .flatMap(name -> Stream.ofNullable(valueOf(name, 0, firstKey.type())))
        .distinct()
        .sorted(Collections.reverseOrder(Values::compare))
        .limit(values)
        .reduce((higher, lower) -> lower)
        .map(
            least ->
                CubeSql.write(firstKey)
                    + " >= "
                    + CubeSql.write(new Term.Literal(least, firstKey.type())))
        .orElse("true");
  }

  private static List<Term.Column> keysOf(@Nullable Dating dating) {
    return dating == null ? List.of() : dating.term().find(Term.Column.class).distinct().toList();
  }

  @Override
  public Optional<DayRange> span() throws IOException {
    NavigableMap<LocalDate, List<String>> names = names(DayRange.ALL);
    Optional<LocalDate> first = firstWithRows(names);
    if (first.isEmpty()) {
      checkFormat();
      return Optional.empty();
    }
    return Optional.of(
        new DayRange(first.get(), firstWithRows(names.descendingMap()).orElse(first.get())));
  }

  @Override
  public boolean hasRows(DayRange range) throws IOException {
    NavigableMap<LocalDate, List<String>> names = names(range);
    if (names.isEmpty()) {
      checkFormat();
    }
    return firstWithRows(names).isPresent();
  }

  private Optional<LocalDate> firstWithRows(Map<LocalDate, List<String>> names) throws IOException {
    for (Map.Entry<LocalDate, List<String>> day : names.entrySet()) {
      if (!withRows(list(Map.of(day.getKey(), day.getValue())), Set.of()).isEmpty()) {
        return Optional.of(day.getKey());
      }
    }
    return Optional.empty();
  }

  /** With a wrong format, no day would ever arrive. */
  private void checkFormat() {
    if (dating == null) {
      return;
    }
    List<String> labels =
        hive.metastore().partitionNames(table.description(), SAMPLE).stream()
            .flatMap(name -> Stream.ofNullable(labelOf(name)))
            .toList();
    if (!labels.isEmpty() && labels.stream().map(dating::dayOf).allMatch(Optional::isEmpty)) {
      throw dating.notADay(table, labels.get(0));
    }
  }

  @Override
  public Map<LocalDate, Fingerprint> fingerprints(DayRange range) throws IOException {
    return slice(range).fingerprints(Map.of());
  }

  @Override
  public Map<LocalDate, List<Arrival>> arrivals(DayRange range) throws IOException {
    Map<LocalDate, List<Arrival>> arrivals = new TreeMap<>();
    list(names(range))
        .forEach(
            (day, folders) ->
                arrivals.put(
                    day,
                    folders.stream()
                        .map(folder -> new Arrival(folder.name(), folder.path(), folder.changed()))
                        .toList()));
    return arrivals;
  }

  @Override
  public Slice slice(DayRange range) throws IOException {
    return new Partitions(list(names(range)));
  }

  @Override
  public Optional<String> whyUnpruned() {
    return Optional.empty();
  }

  private final class Partitions implements Slice {
    private final Map<LocalDate, List<Folder>> days;

    Partitions(Map<LocalDate, List<Folder>> days) {
      this.days = days;
    }

    @Override
    public String condition() {
      return selecting(listing().folders());
    }

    @Override
    public String conditionWithUndated() {
      return condition();
    }

    @Override
    public Folders.Listing listing() {
      return new Folders.Listing(days.values().stream().flatMap(List::stream).toList(), true);
    }

    @Override
    public @Nullable String rowHash() {
      return null;
    }

    @Override
    public Map<LocalDate, Fingerprint> fingerprints(Map<LocalDate, RowHash.Sum> counted) {
      Map<LocalDate, Fingerprint> fingerprints = new TreeMap<>();
      for (LocalDate day : withRows(days, counted.keySet())) {
        fingerprints.put(
            day,
            new Fingerprint(
                METHOD, Fingerprint.UNCOUNTED, Folder.digest(requireNonNull(days.get(day)))));
      }
      return fingerprints;
    }
  }

  /**
   * A writer with no rows may still leave files, so Hive looks into a day that has only small ones.
   */
  private Set<LocalDate> withRows(Map<LocalDate, List<Folder>> days, Set<LocalDate> known) {
    Set<LocalDate> found = new TreeSet<>();
    Map<LocalDate, List<Folder>> doubtful = new TreeMap<>();
    days.forEach(
        (day, folders) -> {
          if (known.contains(day) || folders.stream().anyMatch(Folder::surelyHasRows)) {
            found.add(day);
          } else if (folders.stream().anyMatch(folder -> !folder.files().isEmpty())) {
            doubtful.put(day, folders);
          }
        });
    if (doubtful.isEmpty()) {
      return found;
    }
    String rows =
        Hive.from(table, selecting(doubtful.values().stream().flatMap(List::stream).toList()));
    if (dating == null || doubtful.size() == 1) {
      found.addAll(hive.anyRow(rows) ? doubtful.keySet() : Set.of());
    } else {
      hive.labels(dating, rows).forEach(text -> dating.dayOf(text).ifPresent(found::add));
    }
    return found;
  }

  /** Names the keys' values, which Hive can prune by whatever expression makes days of them. */
  private String selecting(List<Folder> folders) {
    if (folders.isEmpty() || keys.isEmpty()) {
      return String.valueOf(!folders.isEmpty());
    }
    List<List<@Nullable Object>> tuples =
        folders.stream().map(folder -> Arrays.asList(valuesOf(folder.name()))).distinct().toList();
    if (keys.size() == 1 && tuples.stream().allMatch(tuple -> tuple.get(0) != null)) {
      return tuples.stream()
          .map(tuple -> constant(tuple, 0))
          .collect(joining(", ", CubeSql.write(keys.get(0)) + " IN (", ")"));
    }
    return tuples.stream()
        .map(
            tuple ->
                IntStream.range(0, keys.size())
                    .mapToObj(
                        i ->
                            CubeSql.write(keys.get(i))
                                + (tuple.get(i) == null ? " IS NULL" : " = " + constant(tuple, i)))
                    .collect(joining(" AND ")))
        .collect(joining(" OR ", "(", ")"));
  }

  private String constant(List<@Nullable Object> tuple, int key) {
    return CubeSql.write(new Term.Literal(tuple.get(key), keys.get(key).type()));
  }

  private Map<LocalDate, List<Folder>> list(Map<LocalDate, List<String>> names) throws IOException {
    Map<LocalDate, List<Folder>> days = new TreeMap<>();
    for (Folder folder :
        hive.folders()
            .ofPartitions(table, names.values().stream().flatMap(List::stream).toList())) {
      days.computeIfAbsent(dayOf(folder.name()).orElseThrow(), any -> new ArrayList<>())
          .add(folder);
    }
    return days;
  }

  /** The partitions of each day in the range that has any. */
  private NavigableMap<LocalDate, List<String>> names(DayRange range) {
    NavigableMap<LocalDate, List<String>> days = new TreeMap<>();
    for (String name : candidates(range)) {
      dayOf(name)
          .filter(range::contains)
          .ifPresent(day -> days.computeIfAbsent(day, any -> new ArrayList<>()).add(name));
    }
    return days;
  }

  /** The metastore's filters work on integers and dates only in some set-ups, and this in all. */
  private List<String> candidates(DayRange range) {
    if (dating != null
        && dating.term() instanceof Term.Column key
        && !key.type().equals(DataType.TIMESTAMP)
        && range.length() <= MOST_DAYS_ASKED) {
      int position = table.keys().indexOf(key.name());
      return range
          .days()
          .flatMap(
              day ->
                  hive
                      .metastore()
                      .partitionNames(table.description(), position, dating.labelOf(day))
                      .stream())
          .distinct()
          .toList();
    }
    return hive.metastore().partitionNames(table.description());
  }

  private Optional<LocalDate> dayOf(String partition) {
    return dating == null
        ? Optional.of(DayRange.ALL.from())
        : Optional.ofNullable(labelOf(partition)).flatMap(dating::dayOf);
  }

  private @Nullable String labelOf(String partition) {
    try {
      return (String) label.evaluate(valuesOf(partition));
    } catch (ExpressionException e) {
      throw new CubelineException(
          ErrorCode.BAD_DATA,
          "The partition " + partition + " of " + table.name() + " has no day: " + e.getMessage(),
          e);
    }
  }

  private @Nullable Object[] valuesOf(String partition) {
    @Nullable Object[] values = new Object[keys.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = valueOf(partition, table.keys().indexOf(keys.get(i).name()), keys.get(i).type());
    }
    return values;
  }

  private static @Nullable Object valueOf(String partition, int key, DataType type) {
    String part = Splitter.on('/').splitToList(partition).get(key);
    String text = FileUtils.unescapePathName(part.substring(part.indexOf('=') + 1));
    return text.equals(NULL_PARTITION) ? null : Casts.cast(text, type);
  }
}
