package io.cubeline.query;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's answer.
 *
 * @param rows of {@link ValueCodec}'s values, with null for NULL
 * @param servedBy each distinct cuboid that was read
 */
public record QueryResult(
    List<Column> columns,
    List<List<@Nullable Object>> rows,
    List<ServedBy> servedBy,
    List<String> warnings) {

  public QueryResult {
    columns = List.copyOf(columns);
    rows = List.copyOf(rows);
    servedBy = List.copyOf(servedBy);
    warnings = List.copyOf(warnings);
  }

  /** A column of the result. Two may have one name. */
  public record Column(String name, DataType type) {}

  /**
   * A cuboid of a cube.
   *
   * @param cuboid its dimensions, as spelled in the cube file
   */
  public record ServedBy(String cube, List<String> cuboid) {
    public ServedBy {
      cuboid = List.copyOf(cuboid);
    }
  }
}
