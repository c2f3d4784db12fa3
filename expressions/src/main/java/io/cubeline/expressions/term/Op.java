package io.cubeline.expressions.term;

import java.util.Locale;

/**
 * The operations that terms are made of. Other spellings are rewritten to these by {@link
 * Functions}. Segments store their names, so none may be renamed or change its meaning.
 */
public enum Op {
  AND(Family.LOGIC),
  OR(Family.LOGIC),
  NOT(Family.LOGIC),
  IS_NULL(Family.LOGIC),
  EQUAL(Family.LOGIC),
  LESS(Family.LOGIC),
  LESS_OR_EQUAL(Family.LOGIC),
  NOT_DISTINCT(Family.LOGIC),
  IN(Family.LOGIC),
  /** Pairs of a condition and a result, then the result for all other rows. */
  CASE(Family.LOGIC),
  COALESCE(Family.LOGIC),
  NULLIF(Family.LOGIC),
  GREATEST(Family.LOGIC),
  LEAST(Family.LOGIC),
  CAST(Family.LOGIC),

  ADD(Family.NUMBER),
  SUBTRACT(Family.NUMBER),
  MULTIPLY(Family.NUMBER),
  DIVIDE(Family.NUMBER),
  MOD(Family.NUMBER),
  NEGATE(Family.NUMBER),
  ABS(Family.NUMBER),
  SIGN(Family.NUMBER),
  FLOOR(Family.NUMBER),
  CEIL(Family.NUMBER),
  ROUND(Family.NUMBER),
  SQRT(Family.NUMBER),
  POWER(Family.NUMBER),
  EXP(Family.NUMBER),
  LN(Family.NUMBER),
  LOG10(Family.NUMBER),

  /** Its pattern is a constant in which a backslash escapes the next character. */
  LIKE(Family.TEXT),
  CONCAT(Family.TEXT),
  CONCAT_WS(Family.TEXT),
  UPPER(Family.TEXT),
  LOWER(Family.TEXT),
  LENGTH(Family.TEXT),
  SUBSTR(Family.TEXT),
  LEFT(Family.TEXT),
  RIGHT(Family.TEXT),
  TRIM(Family.TEXT),
  LTRIM(Family.TEXT),
  RTRIM(Family.TEXT),
  REPLACE(Family.TEXT),
  INSTR(Family.TEXT),
  LPAD(Family.TEXT),
  RPAD(Family.TEXT),

  YEAR(Family.TIME),
  QUARTER(Family.TIME),
  MONTH(Family.TIME),
  WEEKOFYEAR(Family.TIME),
  DAY(Family.TIME),
  DAYOFWEEK(Family.TIME),
  DAYOFYEAR(Family.TIME),
  HOUR(Family.TIME),
  MINUTE(Family.TIME),
  SECOND(Family.TIME),
  DATE_ADD(Family.TIME),
  DATEDIFF(Family.TIME),
  ADD_MONTHS(Family.TIME),
  LAST_DAY(Family.TIME),
  DATE_TRUNC(Family.TIME),
  DATE_FORMAT(Family.TIME),
  UNIX_TIMESTAMP(Family.TIME),
  TIMESTAMP_SECONDS(Family.TIME),
  /** Adds a constant interval. */
  PLUS_MONTHS(Family.TIME),
  PLUS_SECONDS(Family.TIME);

  /** What an operation works on. Outside LOGIC, a NULL argument gives NULL, but for CONCAT_WS. */
  public enum Family {
    LOGIC,
    NUMBER,
    TEXT,
    TIME
  }

  private final Family family;

  Op(Family family) {
    this.family = family;
  }

  public Family family() {
    return family;
  }

  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the order of its arguments makes no difference. */
  public boolean isCommutative() {
    return switch (this) {
      case AND, OR, EQUAL, NOT_DISTINCT, ADD, MULTIPLY, GREATEST, LEAST -> true;
      default -> false;
    };
  }
}
