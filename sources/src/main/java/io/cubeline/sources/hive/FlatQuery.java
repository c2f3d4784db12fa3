package io.cubeline.sources.hive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.definition.JoinType;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.CubeModel.Join;
import io.cubeline.core.model.Expression;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.hive.HiveSql;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Types;
import io.cubeline.sources.FlatTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SELECT of a cube's joins, filter and columns. It marks what becomes of each fact row, so that
 * one pass gives both the flat table and the counts. Nothing in it is random or depends on the
 * order of rows, so a task that is run again gives the same.
 */
final class FlatQuery {
  static final String LABEL = "label";
  static final String HASH = "row_hash";
  static final String KEPT = "kept";

  /** The position in {@link #checked()} of an expression that overflows. */
  static final String OVERFLOW = "overflowing";

  private static final String FACT = CubeSql.TABLE;

  /** In a lookup: how many rows have the key or, with a condition, the row's rank among them. */
  private static final String COUNT = "n";

  private final CubeModel cube;
  private final CubeSql sql;

  FlatQuery(CubeModel cube, CubeSql sql) {
    this.cube = cube;
    this.sql = sql;
  }

  /** The column that tells whether the join dropped the row. */
  static String dropped(int join) {
    return "dropped" + join;
  }

  /** The column that has the key, as text, if the join matched the row twice. */
  static String twice(int join) {
    return "twice" + join;
  }

  /**
   * Writes the query.
   *
   * @param snapshots gives a join's table, whose columns are named by position
   */
  String over(
      HiveTable fact,
      @Nullable Dating dating,
      DailyRows.Slice slice,
      Function<Join, String> snapshots) {
    String label = Hive.label(dating);
    List<String> outputs = new ArrayList<>();
    outputs.add(label + " AS " + LABEL);
    outputs.add(requireNonNullElse(slice.rowHash(), "0L") + " AS " + HASH);
    outputs.add("(" + label + " IS NOT NULL AND " + kept() + ") AS " + KEPT);
    outputs.add(overflowing() + " AS " + OVERFLOW);
    List<Expression> flat = cube.flatColumns();
    for (int i = 0; i < flat.size(); i++) {
      outputs.add(write(flat.get(i)).value() + " AS " + FlatTable.columnName(i));
    }
    StringBuilder joins = new StringBuilder();
    for (int i = 0; i < cube.joins().size(); i++) {
      Join join = cube.joins().get(i);
      joins.append(join(join, snapshots.apply(join)));
      outputs.add(
          (join.type() == JoinType.INNER
                  ? "(" + unmatched(join) + " AND " + mayPass() + ")"
                  : "false")
              + " AS "
              + dropped(i));
      outputs.add(
          "CASE WHEN " + matchedTwice(join) + " THEN " + keyText(join) + " END AS " + twice(i));
    }
    String condition =
        slice.conditionWithUndated() + (slice.rowHash() == null ? earlyFilter() : "");
    return "SELECT "
        + String.join(", ", outputs)
        + " FROM (SELECT *"
        + Hive.from(fact, condition)
        + ") "
        + FACT
        + joins;
  }

  /** The parts of the filter that can prune further partition keys, or skip parts of files. */
  private String earlyFilter() {
    return Stream.ofNullable(cube.filter())
        .flatMap(filter -> sql.term(filter).split(Op.AND).stream())
        .filter(
            part ->
                part.find(Term.Column.class)
                    .allMatch(column -> column.alias().equals(cube.factAlias())))
        .filter(part -> HiveSql.vectorizes(part) && write(part).overflow() == null)
        // The metastore refuses to compare a partition key with ''.
        .filter(
            part ->
                part.find(Term.Literal.class).noneMatch(constant -> "".equals(constant.value())))
        .map(part -> " AND " + CubeSql.write(part))
        .collect(joining());
  }

  private String join(Join join, String snapshot) {
    String alias = aliasOf(join);
    List<String> keys = keys(join, CubeModel.Key::to);
    List<String> columns =
        sql.usedColumns(join.alias(), join.table()).stream()
            .map(column -> nameIn(join, column.name()))
            .toList();
    String keyList = String.join(", ", keys);
    String select =
        IntStream.range(0, keys.size())
            .mapToObj(i -> keys.get(i) + " AS k" + i)
            .collect(joining(", ", "(SELECT ", ", "));
    String from =
        " FROM "
            + snapshot
            + " "
            + alias
            + keys.stream().collect(joining(" IS NOT NULL AND ", " WHERE ", " IS NOT NULL"));
    Expression condition = join.condition();
    if (condition == null) {
      // One row for each key, so that a wrong key cannot multiply billions of rows before it is
      // refused.
      String lookup =
          select
              + columns.stream()
                  .map(name -> "max(" + name + ") AS " + name + ", ")
                  .collect(joining())
              + "count(*) AS "
              + COUNT
              + from
              + " GROUP BY "
              + keyList
              + ")";
      return " LEFT JOIN " + lookup + " " + alias + on(join, alias);
    }
    // The second join looks for another row that meets the condition too.
    String list = String.join(", ", columns);
    String lookup =
        select
            + list
            + ", row_number() OVER (PARTITION BY "
            + keyList
            + " ORDER BY "
            + list
            + ") AS "
            + COUNT
            + from
            + ")";
    String other = otherOf(join);
    String otherMeets =
        CubeSql.write(
                sql.term(condition),
                column ->
                    column.alias().equals(join.alias())
                        ? other + "." + nameIn(join, column.name())
                        : name(column))
            .value();
    return (" LEFT JOIN "
            + lookup
            + " "
            + alias
            + on(join, alias)
            + " AND "
            + write(condition).value())
        + (" LEFT JOIN " + lookup + " " + other + on(join, other) + " AND " + otherMeets)
        + (" AND " + other + "." + COUNT + " > " + alias + "." + COUNT);
  }

  private String on(Join join, String alias) {
    List<String> keys = keys(join, CubeModel.Key::from);
    return IntStream.range(0, keys.size())
        .mapToObj(i -> keys.get(i) + " = " + alias + ".k" + i)
        .collect(joining(" AND ", " ON ", ""));
  }

  /** One side's keys, in the types in which both sides are compared. */
  private List<String> keys(Join join, Function<CubeModel.Key, Expression> side) {
    List<String> keys = new ArrayList<>();
    for (CubeModel.Key key : join.keys()) {
      DataType type = Types.common(key.from().type(), key.to().type()).orElseThrow();
      keys.add(CubeSql.asKey(write(Terms.cast(sql.term(side.apply(key)), type)).value(), type));
    }
    return keys;
  }

  private String matchedTwice(Join join) {
    return join.condition() == null
        ? aliasOf(join) + "." + COUNT + " > 1"
        : otherOf(join) + "." + COUNT + " IS NOT NULL";
  }

  private String keyText(Join join) {
    return IntStream.range(0, join.keys().size())
        .mapToObj(i -> "CAST(" + aliasOf(join) + ".k" + i + " AS STRING)")
        .collect(joining(", ", "concat_ws(', ', ", ")"));
  }

  private String unmatched(Join join) {
    return aliasOf(join) + "." + COUNT + " IS NULL";
  }

  private Stream<Join> innerJoins() {
    return cube.joins().stream().filter(join -> join.type() == JoinType.INNER);
  }

  private String matched() {
    return innerJoins().map(join -> " AND NOT " + unmatched(join)).collect(joining("", "true", ""));
  }

  private String kept() {
    return matched() + " AND " + passes();
  }

  private String passes() {
    Expression filter = cube.filter();
    return filter == null ? "true" : "coalesce(" + write(filter).value() + ", false)";
  }

  /** Whether the row passes the filter, or the filter needs a lookup row that is missing. */
  private String mayPass() {
    Expression filter = cube.filter();
    return innerJoins()
        .filter(join -> filter != null && dependsOn(filter, join))
        .map(join -> unmatched(join) + " OR ")
        .collect(joining("", "(", passes() + ")"));
  }

  /** Whether the expression needs the lookup's row, if only to reach another lookup's. */
  private boolean dependsOn(Expression expression, Join join) {
    return sql.term(expression)
        .find(Term.Column.class)
        .flatMap(column -> joinOf(column).stream())
        .distinct()
        .anyMatch(
            used ->
                used.equals(join)
                    || used.keys().stream().anyMatch(key -> dependsOn(key.from(), join))
                    || conditionNeeds(used, join));
  }

  private boolean conditionNeeds(Join used, Join join) {
    return Stream.ofNullable(used.condition())
        .flatMap(condition -> sql.term(condition).find(Term.Column.class))
        .anyMatch(column -> column.alias().equals(join.alias()));
  }

  /** An expression, and the rows for which its value matters. */
  record Checked(Expression expression, String rows) {}

  List<Checked> checked() {
    List<Checked> checked = new ArrayList<>();
    Stream.ofNullable(cube.partition())
        .forEach(partition -> checked.add(new Checked(partition.expression(), "true")));
    for (Join join : cube.joins()) {
      join.keys().forEach(key -> checked.add(new Checked(key.from(), "true")));
      Stream.ofNullable(join.condition())
          .forEach(condition -> checked.add(new Checked(condition, "true")));
    }
    Stream.ofNullable(cube.filter()).forEach(filter -> checked.add(new Checked(filter, matched())));
    cube.flatColumns().forEach(column -> checked.add(new Checked(column, kept())));
    return checked;
  }

  private String overflowing() {
    List<Checked> checked = checked();
    StringBuilder cases = new StringBuilder();
    for (int i = 0; i < checked.size(); i++) {
      String overflow = write(checked.get(i).expression).overflow();
      if (overflow != null) {
        cases.append(" WHEN " + overflow + " AND " + checked.get(i).rows + " THEN " + i);
      }
    }
    return cases.isEmpty() ? "CAST(NULL AS INT)" : "CASE" + cases + " END";
  }

  private HiveSql write(Expression expression) {
    return write(sql.term(expression));
  }

  private HiveSql write(Term term) {
    return CubeSql.write(term, this::name);
  }

  private String name(Term.Column column) {
    return joinOf(column)
        .map(join -> aliasOf(join) + "." + nameIn(join, column.name()))
        .orElseGet(() -> FACT + "." + HiveSession.name(column.name()));
  }

  private Optional<Join> joinOf(Term.Column column) {
    return cube.joins().stream().filter(join -> join.alias().equals(column.alias())).findFirst();
  }

  private static String nameIn(Join join, String column) {
    return FlatTable.columnName(
        join.table().columns().indexOf(join.table().column(column).orElseThrow()));
  }

  private String aliasOf(Join join) {
    return "j" + cube.joins().indexOf(join);
  }

  private String otherOf(Join join) {
    return "o" + cube.joins().indexOf(join);
  }
}
