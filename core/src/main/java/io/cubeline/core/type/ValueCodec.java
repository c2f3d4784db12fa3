package io.cubeline.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;

/**
 * Codes values so that their order is kept: as a signed {@code long} where the type {@linkplain
 * DataType#fitsLong() fits one}, and always as bytes that compare unsigned.
 *
 * <p>A value is a Boolean, a Long (every integer type), a Float, a Double, a BigDecimal of the
 * type's scale, a LocalDate, a LocalDateTime (to the microsecond) or a String.
 */
public final class ValueCodec {
  public static final int WIDE_DECIMAL_BYTES = 16;

  private static final long MICROS_PER_SECOND = 1_000_000;

  private ValueCodec() {}

  public static long toLong(DataType type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case TINYINT, SMALLINT, INT, BIGINT -> ((Number) value).longValue();
      case FLOAT, DOUBLE -> doubleToLong(((Number) value).doubleValue());
      case DECIMAL -> unscaled(type, value).longValueExact();
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIMESTAMP -> {
        LocalDateTime time = (LocalDateTime) value;
        yield time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND
            + time.getLong(ChronoField.MICRO_OF_SECOND);
      }
      case STRING, VARCHAR -> throw new IllegalArgumentException(type + " does not fit a long");
    };
  }

  public static Object fromLong(DataType type, long code) {
    return switch (type.kind()) {
      case BOOLEAN -> code != 0;
      case TINYINT, SMALLINT, INT, BIGINT -> code;
      case FLOAT -> (float) longToDouble(code);
      case DOUBLE -> longToDouble(code);
      case DECIMAL -> BigDecimal.valueOf(code, type.scale());
      case DATE -> LocalDate.ofEpochDay(code);
      case TIMESTAMP ->
          LocalDateTime.ofEpochSecond(
              Math.floorDiv(code, MICROS_PER_SECOND),
              (int) Math.floorMod(code, MICROS_PER_SECOND) * 1000,
              ZoneOffset.UTC);
      case STRING, VARCHAR -> throw new IllegalArgumentException(type + " does not fit a long");
    };
  }

  public static byte[] toBytes(DataType type, Object value) {
    if (type.isText()) {
      return ((String) value).getBytes(UTF_8);
    }
    return type.fitsLong()
        ? Longs.toByteArray(toLong(type, value) ^ Long.MIN_VALUE)
        : wideDecimalToBytes(unscaled(type, value).toByteArray());
  }

  public static Object fromBytes(DataType type, byte[] code) {
    if (type.isText()) {
      return new String(code, UTF_8);
    }
    if (type.fitsLong()) {
      return fromLong(type, Longs.fromByteArray(code) ^ Long.MIN_VALUE);
    }
    byte[] unscaled = code.clone();
    unscaled[0] = (byte) (unscaled[0] ^ 0x80);
    return new BigDecimal(new BigInteger(unscaled), type.scale());
  }

  /** Codes an unscaled value that is given in big-endian two's complement, of up to 16 bytes. */
  public static byte[] wideDecimalToBytes(byte[] unscaled) {
    byte[] code = new byte[WIDE_DECIMAL_BYTES];
    int padding = code.length - unscaled.length;
    Arrays.fill(code, 0, padding, (byte) (unscaled[0] >> 7));
    System.arraycopy(unscaled, 0, code, padding, unscaled.length);
    code[0] = (byte) (code[0] ^ 0x80);
    return code;
  }

  /** As in SQL, the two zeros are one value, and NaN is one value above all others. */
  public static long doubleToLong(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  public static double longToDouble(long code) {
    return Double.longBitsToDouble(code ^ ((code >> 63) >>> 1));
  }

  private static BigInteger unscaled(DataType type, Object value) {
    return ((BigDecimal) value).setScale(type.scale()).unscaledValue();
  }
}
