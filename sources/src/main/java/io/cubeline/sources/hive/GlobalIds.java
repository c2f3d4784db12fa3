package io.cubeline.sources.hive;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.math.LongMath;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.core.type.DataType;
import io.cubeline.sources.ParquetFiles;
import io.cubeline.sources.Source.Encoding;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The HiveQL of the global dictionary. Buckets, ranks and salts follow from values and file names
 * alone, so a task that is run again gives the same.
 */
final class GlobalIds {
  private static final String VALUE = "`value`";
  private static final int MOST_BUCKETS = 1024;

  /**
   * Values are counted by this many hashes, so that finding the hot ones shuffles next to nothing.
   */
  private static final int HASHES = 65_521;

  /** A value is hot if it has this share of the rows, and more than a task should. */
  private static final int HOT_ONE_IN = 500;

  /** Over how many tasks the rows of a hot value are spread. */
  private static final int SALTS = 127;

  private final HiveSession session;
  private final WorkTables work;
  private final Configuration configuration;
  private final long rowsPerTask;

  GlobalIds(HiveSession session, WorkTables work, Configuration configuration, long rowsPerTask) {
    this.session = session;
    this.work = work;
    this.configuration = configuration;
    this.rowsPerTask = rowsPerTask;
  }

  ParquetFiles numberNewValues(
      ParquetFiles input, String column, List<Path> known, long firstId, Path folder)
      throws IOException {
    Column given = columnsOf(input).column(column).orElseThrow();
    List<Column> entry = entryOf(given.type());
    String name = HiveSession.name(column);
    String key = CubeSql.asKey(name, given.type());
    String fresh =
        ("SELECT found."
                + VALUE
                + " FROM (SELECT "
                + key
                + " AS k, "
                + (key.equals(name) ? name : "max(" + name + ")")
                + " AS "
                + VALUE)
            + (" FROM "
                + work.over(List.of(given), input.files())
                + " WHERE "
                + name
                + " IS NOT NULL GROUP BY "
                + key
                + ") found");
    if (!known.isEmpty()) {
      fresh +=
          " LEFT JOIN "
              + keyed(given.type(), known)
              + " known ON found.k = known.k WHERE known.id IS NULL";
    }
    WorkTables.Output delta = work.create(entry, folder);
    int buckets =
        (int)
            Math.min(
                MOST_BUCKETS, LongMath.divide(input.rows(), rowsPerTask, RoundingMode.CEILING));
    String insert = "INSERT OVERWRITE TABLE " + delta.sql() + " SELECT " + VALUE + ", ";
    if (buckets == 1) {
      session.execute(
          insert
              + (firstId - 1)
              + "L + row_number() OVER (ORDER BY "
              + VALUE
              + ") FROM ("
              + fresh
              + ") fresh");
      return work.filesOf(delta);
    }

    // Each bucket ranks its own values. Its offset is the size of those before it.
    WorkTables.Output ranked =
        work.create(
            List.of(
                entry.get(0),
                new Column("part", DataType.INT),
                new Column("place", DataType.BIGINT)),
            scratch(folder, "ranked"));
    WorkTables.Output sizes =
        work.create(
            WorkTables.numbered(List.of(DataType.INT, DataType.BIGINT)), scratch(folder, "sizes"));
    try {
      session.execute(
          ("FROM (SELECT "
                  + VALUE
                  + ", part, row_number() OVER (PARTITION BY part ORDER BY "
                  + VALUE
                  + ") AS place")
              + (" FROM (SELECT "
                  + VALUE
                  + ", "
                  + hash(VALUE)
                  + " % "
                  + buckets
                  + " AS part FROM ("
                  + fresh
                  + ") fresh) parted) ranked")
              + (" INSERT OVERWRITE TABLE " + ranked.sql() + " SELECT " + VALUE + ", part, place")
              + (" INSERT OVERWRITE TABLE "
                  + sizes.sql()
                  + " SELECT part, count(*) GROUP BY part"));
      Map<Integer, Long> sizeOf = new HashMap<>();
      session
          .query("SELECT * FROM " + sizes.sql(), row -> Map.entry(row.getInt(1), row.getLong(2)))
          .forEach(size -> sizeOf.put(size.getKey(), size.getValue()));
      StringJoiner offsets = new StringJoiner(", ", "array(", ")");
      long next = firstId;
      for (int bucket = 0; bucket < buckets; bucket++) {
        offsets.add(next + "L");
        next += sizeOf.getOrDefault(bucket, 0L);
      }
      if (next > firstId) {
        session.execute(insert + offsets + "[part] + place - 1L FROM " + ranked.sql());
      }
      ParquetFiles numbered = work.filesOf(delta);
      checkState(
          numbered.rows() == next - firstId,
          "Hive ranked %s values, and numbered %s",
          next - firstId,
          numbered.rows());
      return numbered;
    } finally {
      work.delete(ranked);
      work.delete(sizes);
    }
  }

  /** Beside the delta, whose folder must hold nothing else. */
  private static Path scratch(Path folder, String name) {
    return folder.suffix("-" + name);
  }

  ParquetFiles encode(ParquetFiles flat, List<String> kept, List<Encoding> encodings, Path folder)
      throws IOException {
    TableSchema schema = columnsOf(flat);
    String table = work.over(schema.columns(), flat.files());
    List<Column> columns = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    for (String column : kept) {
      columns.add(schema.column(column).orElseThrow());
      outputs.add("flat." + HiveSession.name(column));
    }
    boolean salted = flat.rows() > rowsPerTask;
    StringBuilder from = new StringBuilder(salted ? salted(table, schema) : table).append(" flat");
    for (Encoding encoding : encodings) {
      Column column = schema.column(encoding.column()).orElseThrow();
      String value = CubeSql.asKey("flat." + HiveSession.name(column.name()), column.type());
      String alias = "d" + columns.size();
      String id = "-1L";
      if (!encoding.dictionary().isEmpty()) {
        String dictionary = keyed(column.type(), encoding.dictionary());
        from.append(
            salted
                ? saltedJoin(dictionary, alias, value, hotHashes(table, value, flat.rows()))
                : " LEFT JOIN " + dictionary + " " + alias + " ON " + value + " = " + alias + ".k");
        id = "coalesce(" + alias + ".id, -1L)";
      }
      columns.add(new Column(encoding.idColumn(), DataType.BIGINT));
      outputs.add("CASE WHEN " + value + " IS NOT NULL THEN " + id + " END");
    }
    WorkTables.Output output = work.create(columns, folder);
    session.execute(
        "INSERT OVERWRITE TABLE "
            + output.sql()
            + " SELECT "
            + String.join(", ", outputs)
            + " FROM "
            + from);
    ParquetFiles encoded = work.filesOf(output);
    checkState(encoded.rows() == flat.rows(), "a global dictionary holds a value twice");
    Set<String> ids = encodings.stream().map(Encoding::idColumn).collect(toSet());
    for (Path file : encoded.files()) {
      checkState(
          !Footers.hasNegative(configuration, file, ids),
          "a value has no id in the global dictionary");
    }
    return encoded;
  }

  /** With the file's name, even rows that are all alike are spread. */
  private static String salted(String table, TableSchema schema) {
    String columns =
        schema.columns().stream()
            .map(column -> HiveSession.name(column.name()))
            .collect(joining(", "));
    return "(SELECT "
        + columns
        + ", pmod(hash(INPUT__FILE__NAME, "
        + columns
        + "), "
        + SALTS
        + ") AS salt FROM "
        + table
        + ")";
  }

  private List<String> hotHashes(String table, String value, long rows) {
    return session.query(
        ("SELECT h FROM (SELECT "
                + hash(value)
                + " AS h FROM "
                + table
                + " flat WHERE "
                + value
                + " IS NOT NULL) hashed")
            + (" GROUP BY h HAVING count(*) > " + Math.max(rowsPerTask, rows / HOT_ONE_IN)),
        row -> row.getString(1));
  }

  /**
   * The rows of NULL and of a hot value join by their salt too, and a hot entry is there for each.
   */
  private static String saltedJoin(
      String dictionary, String alias, String value, List<String> hot) {
    Function<String, String> isHot =
        of -> hot.isEmpty() ? "false" : hash(of) + " IN (" + String.join(", ", hot) + ")";
    String salts = IntStream.range(0, SALTS).mapToObj(Integer::toString).collect(joining(", "));
    return (" LEFT JOIN (SELECT k, id, salt FROM " + dictionary + " entries")
        + (" LATERAL VIEW explode(CASE WHEN "
            + isHot.apply("k")
            + " THEN array("
            + salts
            + ") ELSE array(0) END) salts AS salt) "
            + alias)
        + (" ON " + value + " = " + alias + ".k")
        + (" AND CASE WHEN "
            + value
            + " IS NULL OR "
            + isHot.apply(value)
            + " THEN flat.salt ELSE 0 END = "
            + alias
            + ".salt");
  }

  /** A dictionary's ids, by the key {@code k}. */
  private String keyed(DataType type, List<Path> files) throws IOException {
    return "(SELECT "
        + CubeSql.asKey(VALUE, type)
        + " AS k, id FROM "
        + work.over(entryOf(type), files)
        + ")";
  }

  private static String hash(String value) {
    return "pmod(hash(" + value + "), " + HASHES + ")";
  }

  private TableSchema columnsOf(ParquetFiles table) throws IOException {
    return new TableSchema("flat", Footers.columns(configuration, table.files().get(0)));
  }

  private static List<Column> entryOf(DataType type) {
    return List.of(new Column("value", type), new Column("id", DataType.BIGINT));
  }
}
