package io.cubeline.query.cubes;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A table as queries see it: with every column that a live segment knows, computed ones too. */
public record SourceTable(String name, List<Column> columns) {
  public SourceTable {
    columns = List.copyOf(columns);
  }

  /**
   * A column of it.
   *
   * @param formulas none for a column of the source; several if cubes disagree on what it is
   */
  public record Column(String name, DataType type, List<Formula> formulas) {
    public Column {
      formulas = List.copyOf(formulas);
    }
  }

  /** What a computed column stands for. */
  public record Formula(Definition definition, Expression expression) {
    public String cube() {
      return definition.model().name();
    }
  }

  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  public boolean is(TableSchema table) {
    return table.name().equalsIgnoreCase(name);
  }

  static List<SourceTable> allOf(List<BuiltCube> cubes) {
    Map<String, Map<String, Column>> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (BuiltCube cube : cubes) {
      for (Definition definition : cube.definitions()) {
        CubeModel model = definition.model();
        Map<String, Column> fact = add(model.fact(), tables);
        for (CubeModel.Computed computed : model.computed()) {
          Formula formula = new Formula(definition, computed.expression());
          add(new Column(computed.name(), computed.expression().type(), List.of(formula)), fact);
        }
        model.joins().forEach(join -> add(join.table(), tables));
      }
    }
    return tables.entrySet().stream()
        .map(table -> new SourceTable(table.getKey(), List.copyOf(table.getValue().values())))
        .toList();
  }

  private static Map<String, Column> add(
      TableSchema table, Map<String, Map<String, Column>> tables) {
    Map<String, Column> columns =
        tables.computeIfAbsent(table.name(), any -> new LinkedHashMap<>());
    table
        .columns()
        .forEach(column -> add(new Column(column.name(), column.type(), List.of()), columns));
    return columns;
  }

  private static void add(Column column, Map<String, Column> columns) {
    columns.merge(column.name().toLowerCase(Locale.ROOT), column, SourceTable::merge);
  }

  /** Within a cube the newer meaning holds. A type is widened where that fits both. */
  private static Column merge(Column first, Column second) {
    if (first.formulas.isEmpty() && second.formulas.isEmpty()) {
      return Types.isLossless(first.type, second.type)
          ? new Column(first.name, second.type, List.of())
          : first;
    }
    if (first.formulas.isEmpty() || second.formulas.isEmpty()) {
      return first;
    }
    Formula other = second.formulas.get(0);
    for (Formula formula : first.formulas) {
      if (formula.cube().equals(other.cube())
          || formula.expression.identity().equals(other.expression.identity())) {
        return first;
      }
    }
    List<Formula> formulas = new ArrayList<>(first.formulas);
    formulas.add(other);
    return new Column(first.name, first.type, formulas);
  }
}
