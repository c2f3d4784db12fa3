package io.cubeline.core.model;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.cubeline.core.type.DataType;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A source table's columns, spelled as the source spells them.
 *
 * @param unusable the source's types of further columns that no cube can use, by their names in
 *     lower case
 */
public record TableSchema(
    String name,
    List<Column> columns,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> unusable) {
  public TableSchema {
    columns = List.copyOf(columns);
    unusable = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(unusable, Map.of())));
  }

  public TableSchema(String name, List<Column> columns) {
    this(name, columns, Map.of());
  }

  /** Explains why a cube cannot use a column that the table does have. */
  public Optional<String> whyUnusable(String column) {
    return Optional.ofNullable(unusable.get(column.toLowerCase(Locale.ROOT)))
        .map(
            type ->
                lenientFormat(
                    "The column '%s' of the table '%s' is of type %s, which a cube cannot use. Make plain columns of it in a view, and build on that.",
                    column, name, type));
  }

  /** A column of a source table. */
  public record Column(String name, DataType type) {}

  /** Finds a column in any letter case. */
  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
