package io.cubeline.dictionary.segment;

import static com.google.common.base.Preconditions.checkState;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.dictionary.Dictionary;
import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.dictionary.flat.ValueTranslator;
import io.cubeline.sources.parquet.ColumnVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.Closeable;
import java.io.IOException;

/** Turns a dimension's values into their ids, remembering as many recent ones as fit. */
public final class DimensionEncoder implements Closeable {
  private final Dictionary dictionary;
  private final long cacheBytes;
  private final ValueTranslator translator = new ValueTranslator(this::idOf);
  private final IntArrayList recentIds = new IntArrayList();
  private ValueSet recent = new ValueSet();

  public DimensionEncoder(Warehouse warehouse, StoredDictionary stored, long cacheBytes) {
    this.dictionary = new Dictionary(warehouse, stored);
    this.cacheBytes = cacheBytes;
  }

  public int[] encode(ColumnVector column) throws IOException {
    return translator.translate(column);
  }

  private int idOf(ByteStrings values, int index) throws IOException {
    int number = recent.add(values, index);
    if (number < recentIds.size()) {
      return recentIds.getInt(number);
    }
    int id = dictionary.search(values.array(), values.start(index), values.length(index));
    checkState(id > 0, "the flat table has a value that its dictionary lacks");
    recentIds.add(id);
    if (recent.memoryBytes() > cacheBytes) {
      recent = new ValueSet();
      recentIds.clear();
    }
    return id;
  }

  @Override
  public void close() throws IOException {
    dictionary.close();
  }
}
