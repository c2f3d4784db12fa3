package io.cubeline.core.segment;

import io.cubeline.core.block.RowBlock;
import io.cubeline.core.key.KeyRange;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.measure.Slot;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Reads one segment's cuboids. Several threads may scan at once. */
public interface CuboidStore extends Closeable {
  /** Takes a scan's rows, a block at a time. */
  @FunctionalInterface
  interface Visitor {
    /**
     * Takes rows in key order, and returns false to end the scan.
     *
     * @param rows never empty, with a column for each slot that was asked for
     * @param bytesRead the stored size of the block that they came from
     */
    boolean visit(RowBlock rows, long bytesRead) throws IOException;

    /** Hears that the rows come from another place than usual, and what to do about that. */
    default void warn(String message) {}
  }

  /**
   * Visits those of a shard's rows whose keys lie in the ranges. A key is in only one of a cuboid's
   * {@linkplain StoredCuboid#shards() shards}, which may be any of them.
   *
   * @param ranges in order, and not overlapping
   * @param slots some of {@link Segment#slots()}, in any order
   */
  void scan(Cuboid cuboid, int shard, List<KeyRange> ranges, List<Slot> slots, Visitor visitor)
      throws IOException;
}
