package io.cubeline.sources.parquet;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.type.ValueCodec;
import org.jspecify.annotations.Nullable;

/** Values in {@link ValueCodec}'s codes: a batch's own, or a dictionary that batches share. */
public final class Values {
  private final long @Nullable [] longs;
  private @Nullable ByteStrings bytes;

  private Values(long @Nullable [] longs, @Nullable ByteStrings bytes) {
    this.longs = longs;
    this.bytes = bytes;
  }

  public static Values of(long[] longs) {
    return new Values(longs, null);
  }

  public static Values of(ByteStrings bytes) {
    return new Values(null, bytes);
  }

  /** Only for a type that {@linkplain DataType#fitsLong() fits a long}. */
  public long[] longs() {
    return requireNonNull(longs, "these values do not fit a long");
  }

  /** For any type. */
  public ByteStrings bytes() {
    if (bytes == null) {
      bytes = ByteStrings.ofLongs(longs());
    }
    return bytes;
  }
}
