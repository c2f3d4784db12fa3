package io.cubeline.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.cubeline.core.block.BlockCodec;
import io.cubeline.core.key.Key;
import io.cubeline.core.segment.ShardId;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.io.compress.Compression;

/**
 * Where a block's cells go. The row key is the cuboid's id, the shard and the key of the block's
 * last row, so that seeking to a key finds the block that would hold it. A value too large for one
 * cell goes on in the rows just after, whose keys end in the chunk's number.
 */
final class CellLayout {
  /** Keys and scalar measures. */
  static final byte[] BLOCK_FAMILY = {'m'};

  /** Id sets, apart, so that other measures never read them. */
  static final byte[] SET_FAMILY = {'s'};

  /** The entry of an HFile's file info that holds Cubeline's format version. */
  static final byte[] FORMAT_KEY = "cubeline.format".getBytes(UTF_8);

  /** Every chunk but a value's last has exactly this length. The last may be empty. */
  static final int CHUNK_BYTES = 1 << 20;

  /** One fixed time, so that loading a file twice gives the same cells. */
  static final long TIMESTAMP = 1;

  /** The quickest to read of the codecs that Hadoop and HBase both bring with them. */
  static final Compression.Algorithm COMPRESSION = Compression.Algorithm.SNAPPY;

  private CellLayout() {}

  /** No row of the shard is below this, and every row of an earlier shard is. */
  static byte[] start(ShardId shard) {
    return shard.rowKey(Key.fromBytes(new byte[0], 0, 0));
  }

  /** Between the shard's rows and the next one's: no key or chunk number has its top bit set. */
  static byte[] end(ShardId shard) {
    return Bytes.concat(start(shard), new byte[] {(byte) 0x80});
  }

  /** Between a block's chunks and the next block. */
  static byte[] after(byte[] rowKey) {
    return chunkRowKey(rowKey, Integer.MAX_VALUE);
  }

  static byte[] chunkRowKey(byte[] rowKey, int chunk) {
    if (chunk == 0) {
      return rowKey;
    }
    return ByteBuffer.allocate(rowKey.length + Integer.BYTES).put(rowKey).putInt(chunk).array();
  }

  /** The qualifier of one of {@link BlockCodec}'s cells. */
  static byte[] qualifier(int cell) {
    return ByteBuffer.allocate(Short.BYTES).putShort((short) cell).array();
  }

  static byte[] family(int cell) {
    return cell == 0 ? BLOCK_FAMILY : SET_FAMILY;
  }
}
