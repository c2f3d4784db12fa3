package io.cubeline.cli.oracle;

import io.cubeline.expressions.term.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

/**
 * A type with values to draw. Floating values are quarters, so that any order of adding is exact.
 */
enum Domain {
  STRING("string", "VARCHAR"),
  VARCHAR("varchar(12)", "VARCHAR"),
  BOOLEAN("boolean", "BOOLEAN"),
  TINYINT("tinyint", "TINYINT"),
  SMALLINT("smallint", "SMALLINT"),
  INT("int", "INT"),
  BIGINT("bigint", "BIGINT"),
  DECIMAL("decimal(10,2)", "NUMERIC(10,2)"),
  WIDE_DECIMAL("decimal(32,6)", "NUMERIC(32,6)"),
  FLOAT("float", "REAL"),
  DOUBLE("double", "DOUBLE PRECISION"),
  DATE("date", "DATE"),
  TIMESTAMP("timestamp", "TIMESTAMP(6)");

  private static final List<String> WORDS =
      List.of("", "a", "a ", "A", "ab", "\\N", "null", "O'Hare", "北京", "🙂", "up\ndown", "b%");

  final String type;
  final String h2Type;

  Domain(String type, String h2Type) {
    this.type = type;
    this.h2Type = h2Type;
  }

  boolean isText() {
    return this == STRING || this == VARCHAR;
  }

  boolean isNumber() {
    return compareTo(TINYINT) >= 0 && compareTo(DOUBLE) <= 0;
  }

  /** One of about {@code spread} values. */
  Object draw(Dice dice, int spread) {
    int rank = dice.below(spread);
    long signed = rank - spread / 2L;
    return switch (this) {
      case STRING, VARCHAR ->
          WORDS.get(rank % WORDS.size()) + (rank < WORDS.size() ? "" : rank / WORDS.size());
      case BOOLEAN -> rank % 2 == 0;
      case TINYINT -> (long) (byte) signed;
      case SMALLINT -> signed;
      case INT -> rank == 0 ? Integer.MIN_VALUE : rank == 1 ? Integer.MAX_VALUE : signed;
      case BIGINT -> signed * 4_294_967_297L;
      case DECIMAL -> BigDecimal.valueOf(signed * 35, 2);
      case WIDE_DECIMAL ->
          new BigDecimal("12345678901234567890.000001").multiply(BigDecimal.valueOf(signed));
      case FLOAT -> signed / 4f;
      case DOUBLE -> signed / 4.0;
      case DATE -> LocalDate.EPOCH.plusDays(signed * 20);
      case TIMESTAMP ->
          LocalDateTime.of(2024, 3, 10, 2, 30).plusNanos(signed * 30_000_000_001_000L);
    };
  }

  /** A literal that both engines read alike. */
  static String literal(Object value) {
    String text = Values.text(value);
    if (value instanceof String) {
      return "'" + text.replace("'", "''") + "'";
    }
    if (value instanceof LocalDate || value instanceof LocalDateTime) {
      return (value instanceof LocalDate ? "DATE '" : "TIMESTAMP '") + text + "'";
    }
    return text;
  }
}
