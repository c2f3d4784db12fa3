package io.cubeline.sources.parquet;

/**
 * One column of a batch of rows. Where consecutive batches have the same {@link Values} object,
 * work that depends on the value alone need be done only once.
 */
public final class ColumnVector {
  public static final int NULL = -1;

  private final Values values;
  private final int[] positions;

  public ColumnVector(Values values, int[] positions) {
    this.values = values;
    this.positions = positions;
  }

  public Values values() {
    return values;
  }

  /** For each row, where its value is among the values, or {@link #NULL}. */
  public int[] positions() {
    return positions;
  }
}
