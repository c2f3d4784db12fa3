package io.cubeline.core.dictionary;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.storage.Format;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one shard of a dictionary. It holds one block of values, and the index of blocks. */
public final class DictionaryWriter {
  static final int MAGIC = 0x43444C43; // "CLDC"

  /** The index's length and checksum, the format version and the magic number. */
  static final int FOOTER_BYTES = 4 * Integer.BYTES;

  // Small blocks keep a look-up cheap. The index has one entry for each.
  private static final int BLOCK_VALUES = 128;
  private static final int BLOCK_BYTES = 8 * 1024;

  private final OutputStream out;
  private final ByteSink encoded = new ByteSink(BLOCK_BYTES);
  private final ByteStrings separators = new ByteStrings(16);
  private final ByteSink blockSizes = new ByteSink(64);
  private ByteStrings block = new ByteStrings(BLOCK_VALUES);
  private long values;

  public DictionaryWriter(OutputStream out) {
    this.out = out;
  }

  /** Adds a value that is not below the last one. A repeat of the last one is ignored. */
  public void add(ByteStrings source, int index) throws IOException {
    int last = block.size() - 1;
    if (last < 0) {
      separators.add(source.array(), 0, 0);
    } else {
      int order = block.compare(last, source, index);
      checkArgument(order <= 0, "a dictionary's values must come in order");
      if (order == 0) {
        return;
      }
      if (block.size() == BLOCK_VALUES || block.totalLength() >= BLOCK_BYTES) {
        // The shortest text that is above the block's last value and not above the next one.
        int length = block.sharedPrefix(last, source, index) + 1;
        separators.add(source.array(), source.start(index), length);
        writeBlock();
      }
    }
    block.add(source, index);
    values++;
  }

  /** Ends the file, leaving the stream open, and returns the number of values. */
  public long finish() throws IOException {
    if (block.size() > 0) {
      writeBlock();
    }
    encoded.clear();
    separators.writeFrontCoded(encoded);
    encoded.write(blockSizes.array(), 0, blockSizes.size());
    int length = encoded.size();
    encoded.writeInt(length);
    encoded.writeInt(Format.checksum(encoded.array(), 0, length));
    encoded.writeInt(Format.VERSION);
    encoded.writeInt(MAGIC);
    out.write(encoded.array(), 0, encoded.size());
    return values;
  }

  private void writeBlock() throws IOException {
    encoded.clear();
    block.writeFrontCoded(encoded);
    encoded.writeInt(Format.checksum(encoded.array(), 0, encoded.size()));
    out.write(encoded.array(), 0, encoded.size());
    blockSizes.writeVarLong(block.size());
    blockSizes.writeVarLong(encoded.size());
    block = new ByteStrings(BLOCK_VALUES);
  }
}
