package io.cubeline.cli;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.query.QueryLimits;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The caps on each query. */
final class LimitOptions {
  private static final String DEFAULT = " Default: ${DEFAULT-VALUE}.";

  @Option(names = "--max-rows", paramLabel = "N", description = "Rows in a result." + DEFAULT)
  private int rows = QueryLimits.DEFAULT.resultRows();

  @Option(
      names = "--max-memory-rows",
      paramLabel = "N",
      description = "Groups or joined rows held at once." + DEFAULT)
  private int memoryRows = QueryLimits.DEFAULT.rowsInMemory();

  @Option(names = "--max-scan-bytes", paramLabel = "N", description = "Bytes read." + DEFAULT)
  private long scanBytes = QueryLimits.DEFAULT.scannedBytes();

  @Option(names = "--max-seconds", paramLabel = "N", description = "Running time." + DEFAULT)
  private int seconds = Math.toIntExact(QueryLimits.DEFAULT.time().toSeconds());

  @Option(
      names = "--max-sql-length",
      paramLabel = "N",
      description = "Characters in a statement." + DEFAULT)
  private int sqlLength = QueryLimits.DEFAULT.sqlLength();

  QueryLimits limits() {
    checkPositive("--max-rows", rows);
    checkPositive("--max-memory-rows", memoryRows);
    checkPositive("--max-scan-bytes", scanBytes);
    checkPositive("--max-seconds", seconds);
    checkPositive("--max-sql-length", sqlLength);
    return new QueryLimits(
        scanBytes,
        memoryRows,
        rows,
        Duration.ofSeconds(seconds),
        sqlLength,
        QueryLimits.DEFAULT.sqlNesting());
  }

  private static void checkPositive(String option, long value) {
    if (value < 1) {
      throw new CubelineException(
          ErrorCode.BAD_CALL, option + " is " + value + ". Give a number of at least 1.");
    }
  }
}
