package io.cubeline.sources.hive;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.CubeModel.Join;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.segment.SourceDay;
import io.cubeline.core.time.DayRange;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.hive.HiveSql;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.sources.FlatTable;
import io.cubeline.sources.ParquetFiles;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes one flat table: a statement for each lookup's snapshot, and one for the fact rows. */
final class FlatTableWriter {
  private static final int FIGURES = 5;

  private final Hive hive;
  private final WorkTables work;
  private final CubeModel cube;
  private final CubeSql sql;
  private final FlatQuery query;
  private final Map<String, ParquetFiles> snapshots = new HashMap<>();
  private final Map<String, String> snapshotTables = new HashMap<>();

  /** What became of the fact rows of one label. The lists have an entry for each join. */
  private record Tally(
      @Nullable String label,
      RowHash.Sum read,
      long kept,
      @Nullable Integer overflowing,
      List<Long> dropped,
      List<Optional<String>> twice) {}

  FlatTableWriter(Hive hive, WorkTables work, CubeModel cube, CubeSql sql) {
    this.hive = hive;
    this.work = work;
    this.cube = cube;
    this.sql = sql;
    this.query = new FlatQuery(cube, sql);
  }

  /** Takes a lookup's snapshot. The joins read that, and not the table itself. */
  void addLookup(Join join, HiveTable table, DailyRows.Slice slice, Path folder)
      throws IOException {
    List<Column> columns = join.table().columns();
    WorkTables.Output snapshot =
        work.create(
            WorkTables.numbered(columns.stream().map(Column::type).toList()),
            new Path(folder, "lookup-" + snapshots.size()));
    hive.session()
        .execute(
            columns.stream()
                .map(CubeSql::write)
                .collect(
                    joining(
                        ", ",
                        "INSERT OVERWRITE TABLE " + snapshot.sql() + " SELECT ",
                        Hive.from(table, slice.condition()))));
    snapshots.put(join.snapshotName(), work.filesOf(snapshot));
    snapshotTables.put(join.snapshotName(), snapshot.sql());
  }

  FlatTable write(HiveTable fact, @Nullable Dating dating, DailyRows.Slice slice, Path folder)
      throws IOException {
    List<Column> columns =
        WorkTables.numbered(cube.flatColumns().stream().map(Expression::type).toList());
    WorkTables.Output rows = work.create(columns, new Path(folder, "rows"));
    Map<String, DataType> figures = figures();
    WorkTables.Output counts =
        work.create(WorkTables.numbered(List.copyOf(figures.values())), new Path(folder, "counts"));
    String statement =
        ("FROM ("
                + query.over(
                    fact,
                    dating,
                    slice,
                    join -> requireNonNull(snapshotTables.get(join.snapshotName())))
                + ") marked")
            + (" INSERT OVERWRITE TABLE "
                + rows.sql()
                + " SELECT "
                + columns.stream().map(Column::name).collect(joining(", "))
                + " WHERE "
                + FlatQuery.KEPT)
            + (" INSERT OVERWRITE TABLE "
                + counts.sql()
                + " SELECT "
                + String.join(", ", figures.keySet())
                + " GROUP BY "
                + FlatQuery.LABEL);
    if (slice.rowHash() == null && sql.all().stream().allMatch(HiveSql::vectorizes)) {
      hive.session().execute(statement);
    } else {
      hive.rowByRow(statement, row -> true);
    }
    List<Tally> tallies = hive.session().query("SELECT * FROM " + counts.sql(), this::tally);
    work.delete(counts);

    Map<LocalDate, Tally> days = new TreeMap<>();
    long undated = 0;
    for (Tally tally : tallies) {
      String label = tally.label;
      if (label == null) {
        undated += tally.read.rows();
      } else {
        check(tally, dating == null ? "" : " of " + label);
        days.put(
            dating == null
                ? DayRange.ALL.from()
                : dating.dayOf(label).orElseThrow(() -> dating.notADay(fact, label)),
            tally);
      }
    }
    ParquetFiles files = work.filesOf(rows);
    long kept = days.values().stream().mapToLong(Tally::kept).sum();
    if (files.rows() != kept) {
      throw new CubelineException(
          ErrorCode.AUDIT_FAILED,
          String.format(
              Locale.ROOT,
              "Hive counted %,d rows for the flat table, but wrote %,d. Run the step again.",
              kept,
              files.rows()));
    }
    List<SourceDay> read = new ArrayList<>();
    slice
        .fingerprints(Maps.transformValues(days, Tally::read))
        .forEach((day, fingerprint) -> read.add(sourceDay(day, fingerprint, days.get(day))));
    return new FlatTable(files, read, undated, snapshots);
  }

  /** In the order in which {@link #tally} reads them. */
  private Map<String, DataType> figures() {
    Map<String, DataType> figures = new LinkedHashMap<>();
    figures.put(FlatQuery.LABEL, DataType.STRING);
    figures.put("count(*)", DataType.BIGINT);
    figures.put("sum(" + FlatQuery.HASH + ")", DataType.BIGINT);
    figures.put(countOf(FlatQuery.KEPT), DataType.BIGINT);
    figures.put("min(" + FlatQuery.OVERFLOW + ")", DataType.INT);
    for (int i = 0; i < cube.joins().size(); i++) {
      figures.put(countOf(FlatQuery.dropped(i)), DataType.BIGINT);
      figures.put("min(" + FlatQuery.twice(i) + ")", DataType.STRING);
    }
    return figures;
  }

  private static String countOf(String condition) {
    return "sum(CASE WHEN " + condition + " THEN 1L ELSE 0L END)";
  }

  private Tally tally(ResultSet row) throws SQLException {
    List<Long> dropped = new ArrayList<>();
    List<Optional<String>> twice = new ArrayList<>();
    for (int i = 0; i < cube.joins().size(); i++) {
      dropped.add(row.getLong(FIGURES + 2 * i + 1));
      twice.add(Optional.ofNullable(row.getString(FIGURES + 2 * i + 2)));
    }
    return new Tally(
        row.getString(1),
        new RowHash.Sum(row.getLong(2), row.getLong(3)),
        row.getLong(4),
        (Integer) row.getObject(5),
        dropped,
        twice);
  }

  private void check(Tally tally, String ofDay) {
    if (tally.overflowing != null) {
      Expression expression = query.checked().get(tally.overflowing).expression();
      throw new CubelineException(
          ErrorCode.BAD_DATA,
          lenientFormat(
              "%s overflows its type for a row%s in the table '%s'. Cast to a wider type, such as bigint or double, first.",
              TermText.forMessage(sql.term(expression)), ofDay, cube.fact().name()));
    }
    for (int i = 0; i < cube.joins().size(); i++) {
      Optional<String> key = tally.twice.get(i);
      if (key.isPresent()) {
        throw matchedTwice(cube.joins().get(i), key.get(), ofDay);
      }
    }
  }

  private CubelineException matchedTwice(Join join, String key, String ofDay) {
    String keys =
        join.keys().stream()
            .flatMap(part -> sql.term(part.to()).find(Term.Column.class))
            .map(Term.Column::name)
            .collect(joining(", "));
    boolean plain = join.condition() == null;
    return new CubelineException(
        ErrorCode.BAD_DATA,
        lenientFormat(
            "The table '%s' has more than one row whose key (%s) is '%s'%s, so the join would count a row%s in '%s' twice. %s",
            join.table().name(),
            keys,
            Ascii.truncate(key, 200, "…"),
            plain ? "" : " and that meets the join's condition",
            ofDay,
            cube.fact().name(),
            plain
                ? "Keep one row for each key, or join on more columns."
                : "Correct the rows that overlap, or narrow the condition."));
  }

  /** A day has no tally if the filter let Hive skip all of it. */
  private SourceDay sourceDay(LocalDate day, Fingerprint fingerprint, @Nullable Tally tally) {
    if (tally == null) {
      return new SourceDay(day, fingerprint, 0, Map.of());
    }
    Map<String, Long> dropped = new HashMap<>();
    for (int i = 0; i < cube.joins().size(); i++) {
      if (tally.dropped.get(i) > 0) {
        dropped.put(cube.joins().get(i).alias(), tally.dropped.get(i));
      }
    }
    return new SourceDay(day, fingerprint, tally.kept, dropped);
  }
}
