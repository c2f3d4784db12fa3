package io.cubeline.sources.files;

import static java.util.stream.Collectors.joining;

import io.cubeline.core.definition.JoinType;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.CubeModel.Join;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.sources.FlatTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The SELECT of a cube's joins, filter and columns. It leaves out no row of the scan, but marks
 * what becomes of each, so that the same pass gives the fingerprints and the counts.
 */
final class FlatQuery {
  /** Whether the row goes into the cube. If not, its flat columns are NULL. */
  static final String KEPT = Sql.own("kept");

  /** In a lookup: whether another row matches as well. NULL where no row was matched. */
  private static final String TWICE = Sql.own("twice");

  private final CubeModel cube;
  private final CubeSql sql;

  FlatQuery(CubeModel cube, CubeSql sql) {
    this.cube = cube;
    this.sql = sql;
  }

  List<Join> innerJoins() {
    return cube.joins().stream().filter(join -> join.type() == JoinType.INNER).toList();
  }

  /** The column that tells whether this inner join dropped the row. */
  String dropped(Join join) {
    return Sql.own("dropped" + cube.joins().indexOf(join));
  }

  List<Column> factColumns() {
    return sql.factColumns(expressions());
  }

  List<Expression> expressions() {
    List<Expression> used = new ArrayList<>(cube.flatColumns());
    cube.joins()
        .forEach(join -> join.keys().forEach(key -> used.addAll(List.of(key.from(), key.to()))));
    cube.joins().stream().flatMap(join -> Stream.ofNullable(join.condition())).forEach(used::add);
    if (cube.filter() != null) {
      used.add(cube.filter());
    }
    return used;
  }

  String flatColumnNames() {
    return IntStream.range(0, cube.flatColumns().size())
        .mapToObj(FlatTable::columnName)
        .collect(joining(", "));
  }

  /**
   * Writes the query.
   *
   * @param scan a {@link TableScan}'s query
   * @param lookups gives a join's table
   */
  String over(String scan, Function<Join, String> lookups) {
    List<String> outputs = new ArrayList<>();
    List<Expression> flat = cube.flatColumns();
    String matched =
        TableScan.WANTED
            + innerJoins().stream().map(join -> " AND NOT " + unmatched(join)).collect(joining());
    String kept = checked("CASE WHEN " + matched + " THEN " + passes() + " ELSE false END");
    outputs.add(kept + " AS " + KEPT);
    for (int i = 0; i < flat.size(); i++) {
      outputs.add(
          ("CASE WHEN "
                  + matched
                  + " THEN CASE WHEN "
                  + passes()
                  + " THEN "
                  + sql.write(flat.get(i)))
              + (" END END AS " + FlatTable.columnName(i)));
    }
    for (Join join : innerJoins()) {
      outputs.add(
          ("CASE WHEN " + TableScan.WANTED + " AND " + unmatched(join) + " THEN " + mayPass())
              + (" ELSE false END AS " + dropped(join)));
    }
    outputs.addAll(List.of(TableScan.FILE, TableScan.DAY, TableScan.HASH));
    return ("SELECT "
            + String.join(", ", outputs)
            + " FROM ("
            + scan
            + ") AS "
            + Sql.name(cube.factAlias()))
        + cube.joins().stream().map(join -> join(join, lookups.apply(join))).collect(joining());
  }

  private String join(Join join, String lookup) {
    String alias = Sql.name(join.alias());
    String keys = join.keys().stream().map(key -> sql.write(key.to())).collect(joining(", "));
    String on =
        join.keys().stream()
            .map(
                key ->
                    "CASE WHEN "
                        + TableScan.WANTED
                        + " THEN "
                        + sql.write(key.from())
                        + " END = "
                        + sql.write(key.to()))
            .collect(joining(" AND "));
    Expression condition = join.condition();
    if (condition != null) {
      // In a left join's ON, a condition with an OR would make DuckDB try every pair of rows. This
      // is a hash join, once for each distinct set of the values that it takes from the fact row.
      return (" LEFT JOIN LATERAL (SELECT *, count(*) OVER () > 1 AS " + TWICE)
          + (" FROM " + lookup + " AS " + alias + " WHERE " + on + " AND " + sql.write(condition))
          + (") AS " + alias + " ON true");
    }
    return (" LEFT JOIN (SELECT *, count(*) OVER (PARTITION BY " + keys + ") > 1 AS " + TWICE)
        + (" FROM " + lookup + " AS " + alias + ") AS " + alias + " ON " + on);
  }

  /** The value, unless a join has matched the row twice. */
  private String checked(String value) {
    StringBuilder checks = new StringBuilder();
    for (Join join : cube.joins()) {
      String key =
          join.keys().stream()
              .map(part -> "CAST(" + sql.write(part.to()) + " AS VARCHAR)")
              .collect(joining(" || ', ' || "));
      checks.append(" WHEN ").append(Sql.name(join.alias())).append('.').append(TWICE);
      checks.append(" THEN ");
      checks.append(
          Refusal.raise(Refusal.Kind.MATCHED_TWICE, "0", cube.joins().indexOf(join), key));
    }
    return checks.isEmpty() ? value : "CASE" + checks + " ELSE " + value + " END";
  }

  private static String unmatched(Join join) {
    return "(" + Sql.name(join.alias()) + "." + TWICE + " IS NULL)";
  }

  private String passes() {
    Expression filter = cube.filter();
    return filter == null ? "true" : "coalesce(" + sql.write(filter) + ", false)";
  }

  /** Whether the row passes the filter, or the filter needs a lookup row that is missing. */
  private String mayPass() {
    Expression filter = cube.filter();
    String undecided =
        innerJoins().stream()
            .filter(join -> filter != null && sql.dependsOn(filter, join))
            .map(FlatQuery::unmatched)
            .collect(joining(" OR "));
    return undecided.isEmpty()
        ? passes()
        : "CASE WHEN " + undecided + " THEN true ELSE " + passes() + " END";
  }
}
