package io.cubeline.core.block;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a stream of sorted rows into encoded blocks of about one size. */
public final class BlockCutter {
  /** Bounds what a block takes once decoded, however well it packs. */
  private static final int MAX_ROWS = 16_384;

  private final BlockCodec codec;
  private final int blockBytes;
  private final Sink sink;
  private final List<RowBlock> pending = new ArrayList<>();
  private long pendingRows;
  private long pendingVariableBytes;

  /** What a row took in the last block, beside its values of varying size. */
  private double bytesPerRow = 12;

  /** Takes blocks in order. */
  @FunctionalInterface
  public interface Sink {
    void accept(EncodedBlock block) throws IOException;
  }

  public BlockCutter(BlockCodec codec, int blockBytes, Sink sink) {
    this.codec = codec;
    this.blockBytes = blockBytes;
    this.sink = sink;
  }

  /** Adds rows whose keys are above all that came before. */
  public void add(RowBlock rows) throws IOException {
    if (rows.size() == 0) {
      return;
    }
    pending.add(rows);
    pendingRows += rows.size();
    pendingVariableBytes += rows.variableBytes(0, rows.size());
    if (isFull(pendingRows, pendingVariableBytes)) {
      cut(false);
    }
  }

  /** Emits what is pending, as a last, short block. More rows may follow. */
  public void flush() throws IOException {
    if (!pending.isEmpty()) {
      cut(true);
    }
  }

  private void cut(boolean all) throws IOException {
    RowBlock rows = RowBlock.concat(pending);
    int from = 0;
    while (from < rows.size()) {
      int to = endOfBlock(rows, from);
      long variable = rows.variableBytes(from, to);
      if (!all && !isFull(to - from, variable)) {
        break;
      }
      EncodedBlock block = codec.encode(rows.slice(from, to));
      bytesPerRow = Math.max(1, (double) (block.bytes() - variable) / block.rows());
      sink.accept(block);
      from = to;
    }
    pending.clear();
    pendingRows = (long) rows.size() - from;
    pendingVariableBytes = rows.variableBytes(from, rows.size());
    if (pendingRows > 0) {
      pending.add(rows.slice(from, rows.size()));
    }
  }

  /** The first end that fills a block, or the end of the rows. */
  private int endOfBlock(RowBlock rows, int from) {
    int low = from + 1;
    int high = (int) Math.min(rows.size(), (long) from + MAX_ROWS);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isFull(middle - from, rows.variableBytes(from, middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private boolean isFull(long rows, long variableBytes) {
    return rows >= MAX_ROWS || rows * bytesPerRow + variableBytes >= blockBytes;
  }
}
