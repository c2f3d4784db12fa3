package io.cubeline.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValueCodecTest {
  static Stream<Object[]> ascendingValues() {
    BigDecimal widest = new BigDecimal("9".repeat(36) + ".99");
    return Stream.of(
        values(DataType.BOOLEAN, false, true),
        values(DataType.BIGINT, Long.MIN_VALUE, -1L, 0L, 1L, Long.MAX_VALUE),
        values(DataType.FLOAT, -1.5f, 0.1f, Float.NaN),
        values(
            DataType.DOUBLE,
            Double.NEGATIVE_INFINITY,
            -2.0,
            -Double.MIN_VALUE,
            0.0,
            3.0,
            Double.POSITIVE_INFINITY,
            Double.NaN),
        values(DataType.decimal(4, 2), new BigDecimal("-0.50"), new BigDecimal("10.00")),
        values(
            DataType.decimal(38, 2),
            widest.negate(),
            new BigDecimal("-0.01"),
            new BigDecimal("0.00"),
            widest),
        values(
            DataType.DATE,
            LocalDate.of(1, 1, 1),
            LocalDate.of(1970, 1, 1),
            LocalDate.of(9999, 12, 31)),
        values(
            DataType.TIMESTAMP,
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            LocalDateTime.parse("2024-03-10T02:30:00")),
        values(DataType.STRING, "", "a", "a ", "北", "\ufffd", "🙂"));
  }

  private static Object[] values(DataType type, Object... values) {
    return new Object[] {type, List.of(values)};
  }

  @ParameterizedTest
  @MethodSource("ascendingValues")
  void codesKeepValuesAndTheirOrder(DataType type, List<Object> values) {
    List<byte[]> codes = values.stream().map(value -> ValueCodec.toBytes(type, value)).toList();

    assertThat(codes).isSortedAccordingTo(Arrays::compareUnsigned);
    assertThat(codes.stream().map(code -> ValueCodec.fromBytes(type, code))).isEqualTo(values);
  }

  @Test
  void theTwoZerosAreOneValue() {
    assertThat(ValueCodec.doubleToLong(-0.0)).isEqualTo(ValueCodec.doubleToLong(0.0));
  }
}
