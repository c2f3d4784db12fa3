package io.cubeline.sources.hive.inplace;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import io.cubeline.sources.parquet.ColumnVector;
import io.cubeline.sources.parquet.Values;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.jspecify.annotations.Nullable;

/** Gathers Hive's values into one column of a batch, coding each distinct value once. */
final class ColumnBuilder {
  private final DataType type;
  private final IntStream.Builder positions = IntStream.builder();
  private final Map<Object, Integer> seen = new HashMap<>();
  private final LongStream.Builder longs = LongStream.builder();
  private final ByteStrings bytes = new ByteStrings(64);

  ColumnBuilder(DataType type) {
    this.type = type;
  }

  /** Returns the bytes of text that the column has grown by. */
  int add(@Nullable Object hives) {
    if (hives == null) {
      positions.add(ColumnVector.NULL);
      return 0;
    }
    // A reader may reuse its own objects, so only plain values are kept.
    Object value = plain(hives);
    int next = seen.size();
    int position = seen.getOrDefault(value, next);
    positions.add(position);
    if (position < next) {
      return 0;
    }
    seen.put(value, next);
    if (type.fitsLong()) {
      longs.add(ValueCodec.toLong(type, value));
      return 0;
    }
    bytes.add(ValueCodec.toBytes(type, value));
    return bytes.length(next);
  }

  ColumnVector build() {
    return new ColumnVector(
        type.fitsLong() ? Values.of(longs.build().toArray()) : Values.of(bytes),
        positions.build().toArray());
  }

  private Object plain(Object value) {
    if (value instanceof HiveDecimal decimal) {
      return decimal.bigDecimalValue().setScale(type.scale(), RoundingMode.HALF_UP);
    } else if (value instanceof Date date) {
      return LocalDate.ofEpochDay(date.toEpochDay());
    } else if (value instanceof Timestamp time) {
      return LocalDateTime.ofEpochSecond(time.toEpochSecond(), time.getNanos(), ZoneOffset.UTC);
    } else if (value instanceof HiveChar padded) {
      return padded.getStrippedValue();
    } else if (value instanceof HiveVarchar text) {
      return text.getValue();
    }
    return value;
  }
}
