package io.cubeline.hbase;

import io.cubeline.core.block.BlockCodec;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The blocks of one shard, for one thread, wherever they are kept. */
@FunctionalInterface
interface Blocks {
  /** A block's row key, and its cells with their chunks joined. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Block(byte[] rowKey, BlockCodec.Cells cells) {}

  /** The shard's first block whose row key is not below this one. Keys are asked for in order. */
  @Nullable Block atOrAfter(byte[] rowKey) throws IOException;
}
