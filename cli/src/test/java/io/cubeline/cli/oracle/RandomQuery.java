package io.cubeline.cli.oracle;

import static java.util.stream.Collectors.joining;

import io.cubeline.cli.oracle.RandomCube.Column;
import io.cubeline.cli.oracle.RandomCube.Join;
import io.cubeline.cli.oracle.RandomCube.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A query of a {@link RandomCube}'s tables. A tame one is answerable by construction. A wild one
 * takes liberties with columns, joins and the filter, and may be refused.
 */
final class RandomQuery {
  private final Dice dice;
  private final RandomCube cube;
  private final boolean wild;
  private final int spread;
  private final String text;
  private final List<String> items = new ArrayList<>();
  private boolean ordered;
  private boolean nested;

  RandomQuery(Dice dice, RandomCube cube, int spread, boolean wild) {
    this.dice = dice;
    this.cube = cube;
    this.spread = spread;
    this.wild = wild;
    this.text = query();
  }

  /** Whether it fixes the order of its rows. */
  boolean isOrdered() {
    return ordered;
  }

  boolean isAverage(int column) {
    return !nested && items.get(column).startsWith("avg(");
  }

  /** With computed columns written out, as an engine that has only the raw rows needs them. */
  String forOracle() {
    return aliased(text.replaceAll("«\\w+¦([^»]*)»", "$1"));
  }

  String forCube() {
    return aliased(text.replaceAll("«(\\w+)¦[^»]*»", "{f}.$1"));
  }

  /** A query of the same kind that counts all of the cube's rows. */
  String countingAll() {
    List<String> conditions = new ArrayList<>(List.of(cube.filter == null ? "true" : cube.filter));
    String from = from("", conditions);
    return aliased("SELECT count(*)" + from + " WHERE " + String.join(" AND ", conditions));
  }

  private static String aliased(String sql) {
    return sql.replaceAll("\\{(.)}", "t_$1");
  }

  private boolean takesLiberty() {
    return wild && dice.oneIn(4);
  }

  private String query() {
    List<String> keys =
        IntStream.range(0, dice.below(4)).mapToObj(i -> key(dimension())).distinct().toList();
    boolean distinct = !keys.isEmpty() && dice.oneIn(10);
    items.addAll(keys);
    for (int i = distinct ? 0 : dice.between(1, 4); i > 0; i--) {
      items.add(aggregate());
    }
    List<String> conditions = new ArrayList<>();
    for (int i = dice.below(3); i > 0; i--) {
      conditions.add(condition(2));
    }
    if (cube.filter != null && !takesLiberty()) {
      conditions.add(cube.filter);
    }
    if (cube.partition != null
        && (wild || cube.dimensions.contains(cube.column(cube.partition)))
        && dice.oneIn(2)) {
      conditions.add(comparison(cube.column(cube.partition)));
    }
    String from = from(String.join(" ", items) + conditions, conditions);
    String sql =
        IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS out" + i)
                .collect(joining(", ", distinct ? "SELECT DISTINCT " : "SELECT ", from))
            + (conditions.isEmpty()
                ? ""
                : " WHERE " + String.join(" AND ", dice.shuffled(conditions)));
    if (!keys.isEmpty() && !distinct) {
      sql +=
          " GROUP BY "
              + IntStream.range(0, keys.size())
                  .mapToObj(i -> dice.pick(keys.get(i), "out" + i))
                  .collect(joining(", "));
      sql += dice.oneIn(4) ? " HAVING count(*) > " + dice.below(4) : "";
    }
    if (!keys.isEmpty() && dice.oneIn(10)) {
      nested = true;
      return "SELECT count(*), count(DISTINCT out0) FROM (" + sql + ") inner_query";
    }
    return (keys.isEmpty() || !dice.oneIn(3)) ? sql : sql + order(keys.size());
  }

  private String order(int keys) {
    ordered = true;
    return dice.shuffled(IntStream.range(0, keys).boxed().toList()).stream()
            .map(
                i ->
                    dice.pick("out" + i, "" + (i + 1))
                        + dice.pick("", " DESC")
                        + dice.pick("", " NULLS FIRST", " NULLS LAST"))
            .collect(joining(", ", " ORDER BY ", ""))
        + dice.pick("", " LIMIT 5", " LIMIT 20 OFFSET 3");
  }

  /**
   * Joins what the rest of the query uses, and the cube's inner joins, in any order that works.
   * Parts of an inner join's condition may go among those of WHERE.
   */
  private String from(String used, List<String> where) {
    List<Join> wanted = new ArrayList<>();
    for (Join join : cube.joins) {
      if (used.contains("{" + join.alias() + "}")
          || (join.inner() && !takesLiberty())
          || dice.oneIn(3)) {
        wanted.add(join);
      }
    }
    wanted = dice.shuffled(wanted);
    if (wanted.stream().anyMatch(join -> join.alias().equals("r"))) {
      wanted.remove(cube.joins.get(0));
      wanted.add(0, cube.joins.get(0));
    }
    StringBuilder from = new StringBuilder(" FROM facts {f}");
    for (Join join : wanted) {
      boolean keyed = join.deciders().allMatch(name -> cube.dimensions.contains(cube.column(name)));
      boolean inner = takesLiberty() ? !join.inner() : (join.inner() || (keyed && dice.oneIn(2)));
      List<String> on = new ArrayList<>();
      join.keys().forEach(key -> on.add(equality(join, key)));
      for (List<String> spellings : join.condition()) {
        if (!takesLiberty()) {
          ((inner || takesLiberty()) && dice.oneIn(2) ? where : on).add(dice.pick(spellings));
        }
      }
      if (takesLiberty()) {
        Column key = cube.column(join.keys().get(0).getKey());
        on.add(key.sql() + dice.pick(" IS NOT NULL", " <> " + value(key)));
      }
      from.append(inner ? " JOIN " : " LEFT JOIN ")
          .append(join.table())
          .append(" {")
          .append(join.alias())
          .append("} ON ");
      from.append(String.join(" AND ", dice.shuffled(on)));
    }
    return from.toString();
  }

  private String equality(Join join, Map.Entry<String, String> key) {
    List<String> sides =
        List.of(cube.column(key.getKey()).sql(), "{" + join.alias() + "}." + key.getValue());
    return String.join(" = ", dice.shuffled(sides));
  }

  private Column dimension() {
    return dice.pick(takesLiberty() ? cube.columns : cube.dimensions);
  }

  private String name(Column column) {
    return (column.isComputed() && !dice.oneIn(3))
        ? "«" + column.name() + "¦" + column.sql() + "»"
        : column.sql();
  }

  private String key(Column column) {
    String name = name(column);
    if (!dice.oneIn(3)) {
      return name;
    }
    if (column.domain().isText()) {
      return dice.pick("upper(?)", "coalesce(?, 'none')", "(? || '!')").replace("?", name);
    }
    return switch (column.domain()) {
      case DATE, TIMESTAMP ->
          "EXTRACT(" + dice.pick("YEAR", "MONTH", "DAY") + " FROM " + name + ")";
      case SMALLINT, BIGINT, DECIMAL -> dice.pick("abs(?)", "(? * 2 + 1)").replace("?", name);
      default -> "CASE WHEN " + comparison(column) + " THEN 'many' ELSE 'few' END";
    };
  }

  private String aggregate() {
    Measure measure = dice.pick(cube.measures);
    String call = measure.call();
    Column column = takesLiberty() ? dice.pick(cube.columns) : measure.argument();
    if (dice.oneIn(5)) {
      return "count(*)" + filter();
    } else if (dice.oneIn(4)) {
      column = dimension();
      call =
          dice.pick(
              "count(?)",
              "count(DISTINCT ?)",
              "min(?)",
              "max(?)",
              "sum(?)",
              "avg(?)",
              "sum(DISTINCT ?)");
    } else if (call.matches("(sum|avg).*")) {
      call = dice.pick("sum(?)", "avg(?)", "count(?)");
    }
    if (call.matches("(sum|avg).*") && !column.domain().isNumber()) {
      call = "count(DISTINCT ?)";
      column = dimension();
    }
    String argument = name(column);
    if (dice.oneIn(6)) {
      String otherwise = call.equals("sum(?)") ? dice.pick("", " ELSE 0", " ELSE 1") : "";
      argument = "CASE WHEN " + condition(1) + " THEN " + argument + otherwise + " END";
    }
    return call.replace("?", argument) + filter();
  }

  private String filter() {
    return dice.oneIn(8) ? " FILTER (WHERE " + condition(1) + ")" : "";
  }

  private String condition(int depth) {
    return switch (depth == 0 ? 0 : dice.below(7)) {
      case 4 -> "NOT (" + condition(depth - 1) + ")";
      case 5 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 6 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      default -> comparison(dimension());
    };
  }

  private String comparison(Column column) {
    String name = name(column);
    String operator = dice.pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
    String not = dice.pick("", " NOT");
    return switch (dice.below(9)) {
      case 0 -> name + " IS" + not + " NULL";
      case 1 ->
          name
              + not
              + " IN ("
              + value(column)
              + ", "
              + value(column)
              + ", "
              + (dice.oneIn(5) ? "NULL" : value(column))
              + ")";
      case 2 -> name + not + " BETWEEN " + value(column) + " AND " + value(column);
      case 3 -> value(column) + operator + name;
      case 4 -> name + operator + name(comparableWith(column));
      case 5 -> special(column, name, not, operator);
      default -> name + operator + value(column);
    };
  }

  private String special(Column column, String name, String not, String operator) {
    if (column.domain().isText()) {
      return dice.oneIn(2)
          ? name
              + not
              + " LIKE "
              + dice.pick("'a%'", "'%1'", "'北%'", "'a_'", "'b\\%%'", "'202403%'")
          : "upper(" + name + ")" + operator + value(column);
    }
    return switch (column.domain()) {
      case BOOLEAN -> dice.pick(name, "(" + name + " IS" + not + " TRUE)");
      case DATE, TIMESTAMP ->
          dice.pick(
              "EXTRACT(DAY FROM " + name + ")" + operator + "28",
              name + operator + "TIMESTAMP '2024-03-01 12:00:00'");
      default -> name + operator + dice.pick("0.5", "-1.25", "3");
    };
  }

  private Column comparableWith(Column column) {
    return cube.dimensions.stream()
        .filter(other -> !other.equals(column))
        .filter(
            other ->
                other.domain() == column.domain()
                    || (other.domain().isText() && column.domain().isText()))
        .findFirst()
        .orElse(column);
  }

  private String value(Column column) {
    var day = RandomTables.FIRST_DAY.plusDays(dice.between(-1, RandomTables.DAYS));
    String digits = day.toString().replace("-", "");
    return switch (column.name()) {
      case "dt", "stamp_day", "d.dt", "p.starts", "p.ends" -> dice.pick("'", "DATE '") + day + "'";
      case "stamp" -> Domain.literal(day.atTime(dice.oneIn(3) ? 12 : 0, 0));
      case "day_text", "d.day_text" -> "'" + digits + "'";
      case "day_number", "d.day_number" -> digits;
      case "shop", "other_shop", "s.id", "o.id", "r.id", "s.region", "d.shop", "p.id" ->
          "" + dice.below(10);
      default -> Domain.literal(column.domain().draw(dice, dice.oneIn(2) ? 6 : spread));
    };
  }
}
