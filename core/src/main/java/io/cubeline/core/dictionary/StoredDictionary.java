package io.cubeline.core.dictionary;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.key.KeyLayout;
import io.cubeline.core.storage.StoredFile;
import java.util.List;

/**
 * A dimension's values in one segment. NULL has the id 0, and the values have 1 and up in their
 * order: a value's id is 1, plus the sizes of the shards before its own, plus its rank there.
 *
 * @param shards in the order of their values; none is empty
 */
public record StoredDictionary(List<Shard> shards) {
  public static final int NULL_ID = 0;
  public static final int MAX_VALUES = Integer.MAX_VALUE;
  public static final int MAX_VALUE_BYTES = 1 << 20;

  public StoredDictionary {
    shards = List.copyOf(shards);
    checkArgument(shards.stream().mapToLong(Shard::values).sum() <= MAX_VALUES, "too many values");
  }

  /** A file of consecutive values. */
  public record Shard(StoredFile file, long values) {}

  /** The number of values beside NULL, which is also the highest id. */
  public int size() {
    return (int) shards.stream().mapToLong(Shard::values).sum();
  }

  public long bytes() {
    return shards.stream().mapToLong(shard -> shard.file.bytes()).sum();
  }

  /** The layout of keys that have an id of each of these dictionaries. */
  public static KeyLayout keyLayout(List<StoredDictionary> dictionaries) {
    return KeyLayout.forIds(dictionaries.stream().mapToInt(StoredDictionary::size).toArray());
  }
}
