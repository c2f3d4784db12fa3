package io.cubeline.core.model;

import io.cubeline.core.type.DataType;
import java.util.List;
import java.util.Optional;

/** A source table's columns, spelled as the source spells them. */
public record TableSchema(String name, List<Column> columns) {
  public TableSchema {
    columns = List.copyOf(columns);
  }

  /** A column of a source table. */
  public record Column(String name, DataType type) {}

  /** Finds a column in any letter case. */
  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
