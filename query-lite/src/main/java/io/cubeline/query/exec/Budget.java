package io.cubeline.query.exec;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.query.QueryLimits;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** What one query has used of its limits. Any thread may count bytes and check the time. */
public final class Budget {
  private static final int STEPS_BETWEEN_CHECKS = 1024;

  private final QueryLimits limits;
  private final long started = System.nanoTime();
  private final AtomicLong scannedBytes = new AtomicLong();
  private long steps;
  private volatile boolean cancelled;

  public Budget(QueryLimits limits) {
    this.limits = limits;
  }

  /** Ends the query at its next look at the clock. Any thread may call this. */
  public void cancel() {
    cancelled = true;
  }

  public void checkTime() {
    if (cancelled) {
      throw new CubelineException(ErrorCode.CANCELLED, "The query was cancelled.");
    }
    if (Duration.ofNanos(System.nanoTime() - started).compareTo(limits.time()) > 0) {
      throw exceeded(
          "The query ran for over its limit of " + limits.time().toSeconds() + " seconds.",
          "Ask for fewer days or dimensions");
    }
  }

  /** Counts a small piece of work, and looks at the clock now and then. */
  public void step() {
    if (++steps % STEPS_BETWEEN_CHECKS == 0) {
      checkTime();
    }
  }

  public void addScanned(long bytes) {
    if (scannedBytes.addAndGet(bytes) > limits.scannedBytes()) {
      throw exceeded(
          "The query read over its limit of " + limits.scannedBytes() + " bytes.",
          "Ask for fewer days, add a smaller cuboid to the cube");
    }
    checkTime();
  }

  public void checkHeld(int rows) {
    if (rows > limits.rowsInMemory()) {
      throw exceeded(
          "The query holds over its limit of " + limits.rowsInMemory() + " rows in memory.",
          "Filter it, group it by fewer columns");
    }
  }

  public void checkResult(int rows) {
    if (rows > limits.resultRows()) {
      throw exceeded(
          "The result has " + rows + " rows, and the limit is " + limits.resultRows() + ".",
          "Add a LIMIT or a filter");
    }
  }

  private static CubelineException exceeded(String cause, String cure) {
    return new CubelineException(
        ErrorCode.LIMIT_EXCEEDED, cause + " " + cure + ", or raise the limit.");
  }
}
