package io.cubeline.sources.files;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.expressions.DuckDbSql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A cube's expressions for DuckDB, and the columns that they need. */
final class CubeSql {
  private final CubeModel cube;
  private final DuckDbSql dialect;

  CubeSql(CubeModel cube) {
    this.cube = cube;
    this.dialect = DuckDbSql.of(cube);
  }

  /** With exactly the expression's type. */
  String write(Expression expression) {
    return "CAST(" + dialect.write(expression) + " AS " + Sql.type(expression.type()) + ")";
  }

  List<Column> factColumns(List<Expression> expressions) {
    return columns(cube.factAlias(), cube.fact(), expressions);
  }

  /** Those that the expressions use under this alias, in the table's order. */
  List<Column> columns(String alias, TableSchema table, List<Expression> expressions) {
    List<String> used =
        expressions.stream()
            .flatMap(expression -> dialect.columnsOf(expression).stream())
            .filter(column -> column.alias().equalsIgnoreCase(alias))
            .map(column -> column.column())
            .toList();
    return table.columns().stream()
        .filter(column -> used.stream().anyMatch(column.name()::equalsIgnoreCase))
        .toList();
  }

  /** Whether the expression needs the lookup's row, if only to reach another lookup's. */
  boolean dependsOn(Expression expression, CubeModel.Join join) {
    return dialect.columnsOf(expression).stream()
        .flatMap(
            column -> cube.joins().stream().filter(j -> j.alias().equalsIgnoreCase(column.alias())))
        .anyMatch(used -> reaches(used, join));
  }

  private boolean reaches(CubeModel.Join used, CubeModel.Join join) {
    Set<String> needing = new HashSet<>(Set.of(join.alias()));
    for (CubeModel.Join later : cube.joins()) {
      if (Stream.concat(
              later.keys().stream().map(CubeModel.Key::from), Stream.ofNullable(later.condition()))
          .flatMap(expression -> dialect.columnsOf(expression).stream())
          .anyMatch(column -> needing.contains(column.alias()))) {
        needing.add(later.alias());
      }
    }
    return needing.contains(used.alias());
  }
}
