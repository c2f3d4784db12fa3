package io.cubeline.query;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * Caps on one query. Passing one is an error, and never cuts a result short.
 *
 * @param scannedBytes of cuboid blocks, as they are stored
 * @param rowsInMemory the groups of one aggregation, or the rows of one join or union
 * @param sqlLength in characters
 * @param sqlNesting of parentheses and CASEs
 */
public record QueryLimits(
    long scannedBytes,
    int rowsInMemory,
    int resultRows,
    Duration time,
    int sqlLength,
    int sqlNesting) {

  public static final QueryLimits DEFAULT =
      new QueryLimits(16L << 30, 5_000_000, 1_000_000, Duration.ofMinutes(5), 1_000_000, 64);

  public QueryLimits {
    checkArgument(
        scannedBytes > 0 && rowsInMemory > 0 && resultRows > 0 && sqlLength > 0 && sqlNesting > 0,
        "limits must be positive");
    checkArgument(!time.isNegative(), "a time limit of %s", time);
  }
}
