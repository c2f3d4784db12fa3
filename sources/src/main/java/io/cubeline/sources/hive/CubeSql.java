package io.cubeline.sources.hive;

import static java.util.stream.Collectors.toSet;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.CubeModel.Join;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.CubeTerms;
import io.cubeline.expressions.hive.HiveSql;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cube's expressions as terms, and terms as HiveQL. */
final class CubeSql {
  /** The alias of the one table that a simple statement reads. */
  static final String TABLE = "t";

  private final CubeModel cube;
  private final CubeTerms terms;

  CubeSql(CubeModel cube) {
    this.cube = cube;
    this.terms = new CubeTerms(cube);
  }

  Term term(Expression expression) {
    return terms.of(expression);
  }

  /** All that a build works out. */
  List<Term> all() {
    List<Expression> used = new ArrayList<>(cube.flatColumns());
    for (Join join : cube.joins()) {
      join.keys().forEach(key -> used.addAll(List.of(key.from(), key.to())));
      Stream.ofNullable(join.condition()).forEach(used::add);
    }
    Stream.ofNullable(cube.filter()).forEach(used::add);
    Stream.ofNullable(cube.partition()).forEach(partition -> used.add(partition.expression()));
    return used.stream().map(this::term).toList();
  }

  /** Those that the cube uses under this alias, in the table's order. */
  List<TableSchema.Column> usedColumns(String alias, TableSchema table) {
    Set<String> used =
        all().stream()
            .flatMap(term -> term.find(Term.Column.class))
            .filter(column -> column.alias().equals(alias))
            .map(Term.Column::name)
            .collect(toSet());
    return table.columns().stream().filter(column -> used.contains(column.name())).toList();
  }

  /** A term over the one table {@link #TABLE}. */
  static String write(Term term) {
    return write(term, column -> TABLE + "." + HiveSession.name(column.name())).value();
  }

  static String write(TableSchema.Column column) {
    return write(new Term.Column(TABLE, column.name(), column.type()));
  }

  static HiveSql write(Term term, Function<Term.Column, String> columns) {
    try {
      return HiveSql.of(term, columns);
    } catch (ExpressionException e) {
      throw new CubelineException(ErrorCode.LIMIT_EXCEEDED, String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * What to join or group by. Of Hive's joins, some tell the two zeros apart, or NaN from itself.
   */
  static String asKey(String value, DataType type) {
    return type.isFloating() ? "CAST(CAST(" + value + " AS DOUBLE) + 0D AS STRING)" : value;
  }
}
