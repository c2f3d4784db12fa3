package io.cubeline.sources.parquet;

import static com.google.common.base.Preconditions.checkState;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import java.math.BigInteger;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Turns a Parquet column's values into {@link ValueCodec}'s codes. */
final class ValueDecoder {
  private final PrimitiveType stored;
  private final DataType type;

  ValueDecoder(PrimitiveType stored, DataType type) {
    // Another scale or unit would be read as a wrong number, which no later check could notice.
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    boolean matches =
        switch (type.kind()) {
          case DECIMAL ->
              logical instanceof DecimalLogicalTypeAnnotation decimal
                  && decimal.getScale() == type.scale();
          case TIMESTAMP ->
              logical instanceof TimestampLogicalTypeAnnotation timestamp
                  && timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.MICROS;
          default -> !(logical instanceof DecimalLogicalTypeAnnotation);
        };
    checkState(matches, "the flat table has %s where it should have a %s", stored, type);
    this.stored = stored;
    this.type = type;
  }

  Values read(ValuesReader reader, int count) {
    if (type.fitsLong()) {
      long[] codes = new long[count];
      for (int i = 0; i < count; i++) {
        codes[i] = readLong(reader);
      }
      return Values.of(codes);
    }
    ByteStrings codes = new ByteStrings(count);
    for (int i = 0; i < count; i++) {
      byte[] bytes = reader.readBytes().getBytesUnsafe();
      codes.add(type.isText() ? bytes : ValueCodec.wideDecimalToBytes(bytes));
    }
    return Values.of(codes);
  }

  Values read(org.apache.parquet.column.Dictionary dictionary) {
    return read(new InOrder(dictionary), dictionary.getMaxId() + 1);
  }

  private long readLong(ValuesReader reader) {
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> reader.readBoolean() ? 1 : 0;
      case INT32 -> reader.readInteger();
      case INT64 -> reader.readLong();
      case FLOAT -> ValueCodec.doubleToLong(reader.readFloat());
      case DOUBLE -> ValueCodec.doubleToLong(reader.readDouble());
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
        checkState(type.kind() == DataType.Kind.DECIMAL, "%s is not a %s", stored, type);
        yield new BigInteger(reader.readBytes().getBytesUnsafe()).longValueExact();
      }
    };
  }

  /** A page dictionary's entries, read like a page of values. */
  private static final class InOrder extends ValuesReader {
    private final org.apache.parquet.column.Dictionary dictionary;
    private int next;

    InOrder(org.apache.parquet.column.Dictionary dictionary) {
      this.dictionary = dictionary;
    }

    @Override
    public boolean readBoolean() {
      return dictionary.decodeToBoolean(next++);
    }

    @Override
    public int readInteger() {
      return dictionary.decodeToInt(next++);
    }

    @Override
    public long readLong() {
      return dictionary.decodeToLong(next++);
    }

    @Override
    public float readFloat() {
      return dictionary.decodeToFloat(next++);
    }

    @Override
    public double readDouble() {
      return dictionary.decodeToDouble(next++);
    }

    @Override
    public Binary readBytes() {
      return dictionary.decodeToBinary(next++);
    }

    @Override
    public void skip() {
      next++;
    }
  }
}
