package io.cubeline.jobs;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A mapper's records. */
@FunctionalInterface
public interface Input<V> {
  /** The next record, or null after the last. */
  @Nullable V next() throws IOException, InterruptedException;
}
