package io.cubeline.query.scan;

import io.cubeline.core.block.RowBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Adds up blocks' rows of equal keys, and passes them on whenever they pass a size. */
final class BlockMerger implements BlockSink {
  private static final long MERGE_AT_BYTES = 4 << 20;

  private final long passOnAtBytes;
  private final BlockSink next;
  private final List<RowBlock> pending = new ArrayList<>();
  private long pendingBytes;
  private long mergedBytes;

  BlockMerger(long passOnAtBytes, BlockSink next) {
    this.passOnAtBytes = passOnAtBytes;
    this.next = next;
  }

  @Override
  public void add(RowBlock block) throws IOException {
    pending.add(block);
    pendingBytes += block.memoryBytes();
    // Merging only once the rows have doubled keeps its cost linear.
    if (pendingBytes > Math.max(MERGE_AT_BYTES, 2 * mergedBytes)) {
      RowBlock merged = merge();
      pending.add(merged);
      pendingBytes = merged.memoryBytes();
      mergedBytes = pendingBytes;
      if (mergedBytes > passOnAtBytes) {
        flush();
      }
    }
  }

  void flush() throws IOException {
    if (!pending.isEmpty()) {
      next.add(merge());
    }
  }

  private RowBlock merge() {
    RowBlock merged = pending.size() == 1 ? pending.get(0) : RowBlock.concat(pending).aggregate();
    pending.clear();
    pendingBytes = 0;
    mergedBytes = 0;
    return merged;
  }
}
