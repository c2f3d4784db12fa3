package io.cubeline.hbase;

import io.cubeline.core.error.CubelineException;
import java.io.IOException;
import java.util.Optional;

/** A table cannot give a shard's next block. Every block that it gave before is good. */
final class NotServedException extends IOException {
  private static final long serialVersionUID = 1;

  /** For a table that is gone, disabled, or lacks rows that were loaded into it. */
  NotServedException(String table) {
    super("The HBase table " + table + " is missing, or lacks some of its rows");
  }

  /** For a cluster that is down. */
  NotServedException(CubelineException outage) {
    super(outage.getMessage(), outage);
  }

  Optional<CubelineException> outage() {
    return Optional.ofNullable((CubelineException) getCause());
  }
}
