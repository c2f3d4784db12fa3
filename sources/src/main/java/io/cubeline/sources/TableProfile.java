package io.cubeline.sources;

import io.cubeline.core.model.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table's rows are like, to propose a cube from. */
public record TableProfile(String name, long rows, List<ColumnProfile> columns) {
  public TableProfile {
    columns = List.copyOf(columns);
  }

  /**
   * What one column's values are like.
   *
   * @param distinct an estimate, without NULL
   * @param least as text; null if there are no values
   * @param greatest likewise
   * @param decimals for a floating-point column whose values all have at most four digits after the
   *     point, the most that any has; otherwise null
   * @param compactDays whether every value is a day of the form yyyyMMdd
   * @param dashedDays whether it is text, and every value a day of the form yyyy-MM-dd
   * @param partitionKey whether the table is stored by it
   */
  public record ColumnProfile(
      TableSchema.Column column,
      long nulls,
      long distinct,
      @Nullable String least,
      @Nullable String greatest,
      @Nullable Integer decimals,
      boolean compactDays,
      boolean dashedDays,
      boolean partitionKey) {}
}
