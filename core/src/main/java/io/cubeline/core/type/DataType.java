package io.cubeline.core.type;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.cubeline.core.error.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, with Hive's name and meaning.
 *
 * @param precision a decimal's digits or a varchar's length; otherwise 0
 * @param scale a decimal's digits after the point; otherwise 0
 */
public record DataType(Kind kind, int precision, int scale) {
  public static final int MAX_PRECISION = 38;

  /** The most digits that always fit a {@code long}. */
  public static final int LONG_PRECISION = 18;

  public static final int MAX_VARCHAR_LENGTH = 65_535;

  public static final DataType BOOLEAN = of(Kind.BOOLEAN);
  public static final DataType TINYINT = of(Kind.TINYINT);
  public static final DataType SMALLINT = of(Kind.SMALLINT);
  public static final DataType INT = of(Kind.INT);
  public static final DataType BIGINT = of(Kind.BIGINT);
  public static final DataType FLOAT = of(Kind.FLOAT);
  public static final DataType DOUBLE = of(Kind.DOUBLE);
  public static final DataType DATE = of(Kind.DATE);
  public static final DataType TIMESTAMP = of(Kind.TIMESTAMP);
  public static final DataType STRING = of(Kind.STRING);

  private static final Pattern SPELLING =
      Pattern.compile("([a-z]+)\\s*(?:\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\))?");

  /** A type without its parameters. */
  public enum Kind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    STRING,
    VARCHAR;

    String spelling() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public DataType {
    switch (kind) {
      case DECIMAL ->
          checkArgument(
              precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision,
              "decimal(%s,%s) is not a type: the precision is 1 to 38, and the scale at most the"
                  + " precision.",
              precision,
              scale);
      case VARCHAR ->
          checkArgument(
              precision >= 1 && precision <= MAX_VARCHAR_LENGTH && scale == 0,
              "A varchar takes one length from 1 to 65535, as in varchar(20). Or use string.");
      default ->
          checkArgument(precision == 0 && scale == 0, "%s takes no length.", kind.spelling());
    }
  }

  private static DataType of(Kind kind) {
    return new DataType(kind, 0, 0);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(Kind.DECIMAL, precision, scale);
  }

  public static DataType varchar(int length) {
    return new DataType(Kind.VARCHAR, length, 0);
  }

  /**
   * Reads a type in any letter case.
   *
   * @throws IllegalArgumentException with a message for users
   */
  @JsonCreator
  public static DataType parse(String text) {
    Matcher parts = SPELLING.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      String name = parts.group(1).equals("integer") ? "int" : parts.group(1);
      for (Kind kind : Kind.values()) {
        if (kind.spelling().equals(name)) {
          int bare = kind == Kind.DECIMAL ? 10 : 0;
          return new DataType(
              kind,
              parts.group(2) == null ? bare : Integer.parseInt(parts.group(2)),
              parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
        }
      }
    }
    List<String> names = Arrays.stream(Kind.values()).map(Kind::spelling).toList();
    throw new IllegalArgumentException(
        "'" + text + "' is not a type." + Spelling.hint(text, names));
  }

  public boolean isInteger() {
    return isIntegerOfUpTo32Bits() || kind == Kind.BIGINT;
  }

  public boolean isIntegerOfUpTo32Bits() {
    return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INT;
  }

  public boolean isFloating() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  public boolean isNumeric() {
    return isInteger() || isFloating() || kind == Kind.DECIMAL;
  }

  public boolean isText() {
    return kind == Kind.STRING || kind == Kind.VARCHAR;
  }

  /** Whether {@link ValueCodec} codes its values as {@code long}s, rather than as bytes. */
  public boolean fitsLong() {
    return !isText() && precision <= LONG_PRECISION;
  }

  @JsonValue
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case VARCHAR -> "varchar(" + precision + ")";
      default -> kind.spelling();
    };
  }
}
