package io.cubeline.sources.files;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a value looks like as text. A column's shapes give its type, and tell how to read those of
 * its values that could be read in two ways. A value has the first shape that it matches. The
 * patterns mean the same to Java and to DuckDB.
 */
enum Shape {
  /** Without a leading zero or plus, which mark ids and telephone numbers. */
  WHOLE(
      "[-−]?(0|[1-9]\\d{0,17}|"
          + Part.nineteenDigits()
          + "|"
          + Part.SPACED
          + ")|"
          + Long.MIN_VALUE),
  /** 1.234 */
  POINT_AMBIGUOUS(Part.LEAD + "\\.\\d{3}"),
  /** 1,234 */
  COMMA_AMBIGUOUS(Part.LEAD + ",\\d{3}"),
  POINT_FRACTION(Part.UNITS + "\\.\\d+(e[-+]?\\d+)?|[-+]?\\de[-+]\\d+"),
  COMMA_FRACTION(Part.UNITS + ",\\d+(e[-+]?\\d+)?"),
  COMMA_GROUPED_WHOLE(Part.LEAD + "(,\\d{2,3}){1,5},\\d{3}"),
  COMMA_GROUPED_FRACTION(Part.LEAD + "(,\\d{2,3})*,\\d{3}\\.\\d+"),
  POINT_GROUPED_WHOLE(Part.LEAD + "(\\.\\d{3}){2,5}"),
  POINT_GROUPED_FRACTION(Part.LEAD + "(\\.\\d{3})+,\\d+"),
  /** 007, which is an id. */
  ZERO_LED("0\\d+"),
  NOT_FINITE(Part.NOT_FINITE),
  BOOLEAN("true|false"),
  /** A date that starts with its year, or names its month. */
  DATE(
      Part.dated(
          "\\d{4}[-/]\\d\\d?[-/]\\d\\d?|\\d{4}\\.\\d\\d\\.\\d\\d|\\d{4}年\\d\\d?月\\d\\d?日"
              + ("|" + Part.DAY + "[-/. ]+" + Part.MONTH + "[-/., ]+(\\d{4}|\\d\\d)")
              + ("|" + Part.MONTH + "[-/. ]+" + Part.DAY + "[-/., ]+\\d{4}"))),
  MONTH_FIRST(Part.dated("(0?[1-9]|1[0-2])[-/.](1[3-9]|2\\d|3[01])[-/.]\\d{4}")),
  /** Where dates have dots, the day comes first. */
  DAY_FIRST(Part.dated("(1[3-9]|2\\d|3[01])[-/]\\d\\d?[-/]\\d{4}|\\d\\d?\\. ?\\d\\d?\\. ?\\d{4}")),
  /** 01/02/2024 */
  DAY_OR_MONTH_FIRST(Part.dated("\\d\\d?[-/]\\d\\d?[-/]\\d{4}")),
  /** 01/02/24, which only a format can settle. */
  SHORT_YEAR(Part.dated("\\d\\d?/\\d\\d?/\\d\\d")),
  TEXT("(?s).*"),
  /** Beside a date's shape: it has a time of day. */
  TIMED(""),
  /** A list or an object. */
  NESTED("");

  private static final String PADDING = " \t\u00a0\ufeff";
  private static final CharMatcher PADDING_MATCHER = CharMatcher.anyOf(PADDING);
  private static final ImmutableList<Shape> MATCHED =
      Arrays.stream(values())
          .takeWhile(shape -> shape != TEXT)
          .collect(ImmutableList.toImmutableList());

  private final Pattern pattern;

  Shape(String regex) {
    this.pattern = Pattern.compile("(?i:" + regex + ")");
  }

  /** Parts of patterns. */
  static final class Part {
    static final String SPACES = " '\u00a0\u202f’";
    static final String NOT_FINITE = "nan|[-+]?inf(inity)?";
    static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
    static final String ZONE = "z|utc|gmt|(?:utc|gmt)?[-+]\\d\\d(?::?\\d\\d)?";
    static final String LEAD = "[-+−]?[1-9]\\d{0,2}";
    private static final String SPACED = "[1-9]\\d{0,2}([" + SPACES + "]\\d{3}){1,5}";
    private static final String UNITS = "[-+−]?(0|[1-9]\\d*|" + SPACED + ")?";
    private static final String DAY = "\\d\\d?(st|nd|rd|th)?";
    private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";

    private Part() {}

    private static String dated(String date) {
      String time = "(t|,? +)\\d\\d?:\\d\\d(:\\d\\d([.,]\\d+)?)? *([ap]m)? *(" + ZONE + ")?";
      return WEEKDAY + "(" + date + ")(" + time + ")?";
    }

    /** The numbers of 19 digits that fit a bigint. */
    private static String nineteenDigits() {
      String most = Long.toString(Long.MAX_VALUE);
      List<String> choices = new ArrayList<>(List.of(most, "[1-8]\\d{18}"));
      for (int i = 1; i < most.length(); i++) {
        int digit = most.charAt(i) - '0';
        if (digit > 0) {
          choices.add(most.substring(0, i) + "[0-" + (digit - 1) + "]\\d{" + (18 - i) + "}");
        }
      }
      return String.join("|", choices);
    }
  }

  @SuppressWarnings("EnumOrdinal") // Bits are kept only in the cache, whose format has a number.
  int bit() {
    return 1 << ordinal();
  }

  String regex() {
    return pattern.pattern();
  }

  static String trim(String value) {
    return PADDING_MATCHER.trimFrom(value);
  }

  static String trimSql(String value) {
    return "trim(" + value + ", " + Sql.text(PADDING) + ")";
  }

  /** A value's shapes: none if it is blank. */
  static Shapes of(String value) {
    String text = trim(value);
    if (text.isEmpty()) {
      return Shapes.NONE;
    }
    // No number or date is this long, and Java's matcher recurses on repeated groups.
    if (text.length() <= 400) {
      for (Shape shape : MATCHED) {
        if (shape.pattern.matcher(text).matches()) {
          return text.contains(":") ? Shapes.of(shape, TIMED) : Shapes.of(shape);
        }
      }
    }
    return Shapes.of(TEXT);
  }

  /** The bits of {@link #of}, in SQL. The commonest shapes are tested first, and untrimmed. */
  static String bitsSql(String value) {
    String any = String.join("|", MATCHED.stream().map(Shape::regex).toList());
    StringBuilder sql = new StringBuilder("CASE WHEN " + value + " IS NULL THEN 0");
    sql.append(when(value, WHOLE.regex(), WHOLE.bit()));
    sql.append(when(value, "\\d{4}-\\d\\d-\\d\\d", DATE.bit()));
    sql.append(
        when(value, "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d", DATE.bit() | TIMED.bit()));
    sql.append(when(value, "-?(0|[1-9]\\d*)\\.(\\d\\d?|\\d{4,})", POINT_FRACTION.bit()));
    sql.append(when(value, "[" + PADDING + "]*", 0));
    sql.append(" WHEN NOT ").append(Sql.matches(value, padded(any))).append(" THEN " + TEXT.bit());
    sql.append(" ELSE CASE");
    for (Shape shape : MATCHED) {
      sql.append(when(value, padded(shape.regex()), shape.bit()));
    }
    return sql
        + " END + CASE WHEN contains("
        + value
        + ", ':') THEN "
        + TIMED.bit()
        + " ELSE 0 END END";
  }

  /** As {@link #bitsSql}, for a value that is text unless it is a date. */
  static String dateBitsSql(String value) {
    List<String> dates = MATCHED.stream().filter(Shapes.DATES::hasAny).map(Shape::regex).toList();
    return ("CASE WHEN " + Sql.matches(value, padded(String.join("|", dates))))
        + (" THEN " + bitsSql(value) + " ELSE " + TEXT.bit() + " END");
  }

  private static String padded(String regex) {
    return "[" + PADDING + "]*(?:" + regex + ")[" + PADDING + "]*";
  }

  private static String when(String value, String regex, int bits) {
    return " WHEN " + Sql.matches(value, regex) + " THEN " + bits;
  }
}
