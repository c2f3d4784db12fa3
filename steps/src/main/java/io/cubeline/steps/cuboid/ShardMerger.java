package io.cubeline.steps.cuboid;

import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.block.BlockCutter;
import io.cubeline.core.block.EncodedBlock;
import io.cubeline.core.block.RowBlock;
import io.cubeline.core.key.Key;
import io.cubeline.core.key.KeyRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges one shard's runs. Their blocks come in the order of their first keys, so every row below
 * the newest block's first key is complete, and only about one block of each run is held.
 */
final class ShardMerger {
  private final BlockCodec codec;
  private final BlockCutter.Sink sink;
  private final BlockCutter cutter;
  private final int blockBytes;
  private final long batchBytes;
  private final List<RowBlock> pending = new ArrayList<>();
  private long pendingBytes;
  private long mergeAtBytes;

  /** The newest block, left encoded while nothing overlaps it. */
  private @Nullable EncodedBlock alone;

  /** The highest key that has come. */
  private @Nullable Key highest;

  ShardMerger(BlockCodec codec, int blockBytes, long batchBytes, BlockCutter.Sink sink) {
    this.codec = codec;
    this.sink = sink;
    this.cutter = new BlockCutter(codec, blockBytes, sink);
    this.blockBytes = blockBytes;
    this.batchBytes = batchBytes;
    this.mergeAtBytes = batchBytes;
  }

  void add(EncodedBlock block) throws IOException {
    KeyRange keys = block.keys();
    if (highest == null || highest.compareTo(keys.from()) < 0) {
      emitAll(false);
      alone = block;
      highest = keys.to();
      return;
    }
    highest = highest.compareTo(keys.to()) < 0 ? keys.to() : highest;
    decodeAlone();
    if (pendingBytes >= mergeAtBytes) {
      RowBlock merged = mergePending();
      int complete = merged.keys().countBelow(keys.from());
      cutter.add(merged.slice(0, complete));
      hold(merged.slice(complete, merged.size()));
      // Waiting for as much again keeps a row from being sorted more than about twice.
      mergeAtBytes = Math.max(batchBytes, 2 * pendingBytes);
    }
    hold(codec.decode(block));
  }

  void finish() throws IOException {
    emitAll(true);
    cutter.flush();
  }

  private void emitAll(boolean last) throws IOException {
    if (alone != null && (last || alone.bytes() >= blockBytes / 2)) {
      cutter.flush();
      sink.accept(alone);
      alone = null;
    }
    decodeAlone();
    if (!pending.isEmpty()) {
      cutter.add(mergePending());
    }
  }

  private void decodeAlone() throws IOException {
    if (alone != null) {
      hold(codec.decode(alone));
      alone = null;
    }
  }

  private void hold(RowBlock rows) {
    pending.add(rows);
    pendingBytes += rows.memoryBytes();
  }

  private RowBlock mergePending() {
    RowBlock merged = RowBlock.concat(pending).aggregate();
    pending.clear();
    pendingBytes = 0;
    return merged;
  }
}
