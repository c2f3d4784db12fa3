package io.cubeline.core.dictionary;

import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.storage.Format;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** One dictionary file, of which it keeps only the index in memory. */
final class ShardReader implements Closeable {
  private final Path path;
  private final FSDataInputStream in;
  private final ByteStrings separators;
  private final int[] firstRanks;
  private final long[] offsets;

  static ShardReader open(Warehouse warehouse, StoredFile file) throws IOException {
    FSDataInputStream in = warehouse.open(file);
    try {
      return new ShardReader(warehouse.resolve(file.path()), in, file.bytes());
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  private ShardReader(Path path, FSDataInputStream in, long length) throws IOException {
    this.path = path;
    this.in = in;
    long indexEnd = length - DictionaryWriter.FOOTER_BYTES;
    ByteSource footer = read(indexEnd, DictionaryWriter.FOOTER_BYTES);
    int indexLength = footer.readInt();
    int checksum = footer.readInt();
    int version = footer.readInt();
    if (footer.readInt() != DictionaryWriter.MAGIC) {
      throw Format.damaged(path, "it is not a dictionary", null);
    }
    Format.checkVersion(path, version);
    if (indexLength < 0 || indexLength > indexEnd) {
      throw Format.damaged(path, "its index lies outside it", null);
    }
    ByteSource index = read(indexEnd - indexLength, indexLength);
    Format.verify(path, index.array(), 0, indexLength, checksum);
    separators = ByteStrings.readFrontCoded(index);
    firstRanks = new int[separators.size() + 1];
    offsets = new long[separators.size() + 1];
    for (int block = 0; block < separators.size(); block++) {
      firstRanks[block + 1] = firstRanks[block] + index.readVarInt();
      offsets[block + 1] = offsets[block] + index.readVarInt();
    }
  }

  /** The only block that can hold the value. */
  int blockOfValue(byte[] value, int offset, int length) {
    return floor(separators.search(value, offset, length));
  }

  int blockOfRank(int rank) {
    return floor(Arrays.binarySearch(firstRanks, rank));
  }

  int firstRank(int block) {
    return firstRanks[block];
  }

  ByteStrings block(int block) throws IOException {
    int length = (int) (offsets[block + 1] - offsets[block]) - Integer.BYTES;
    ByteSource source = read(offsets[block], length + Integer.BYTES);
    source.skip(length);
    Format.verify(path, source.array(), 0, length, source.readInt());
    return ByteStrings.readFrontCoded(new ByteSource(source.array()));
  }

  /** From a binary search's answer, the last position that is not above what was sought. */
  static int floor(int found) {
    return found >= 0 ? found : -found - 2;
  }

  private ByteSource read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFully(position, bytes);
    return new ByteSource(bytes);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
