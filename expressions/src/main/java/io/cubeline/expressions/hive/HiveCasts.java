package io.cubeline.expressions.hive;

import static io.cubeline.expressions.hive.HiveSql.exact;
import static io.cubeline.expressions.hive.HiveSql.fill;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Types;
import io.cubeline.expressions.term.Values;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Constants and casts in HiveQL. */
final class HiveCasts {
  static final String INFINITY = "CAST('Infinity' AS DOUBLE)";

  private static final CharMatcher PLAIN =
      CharMatcher.inRange(' ', '~').and(CharMatcher.noneOf("'\"`\\$;"));

  private HiveCasts() {}

  /** Hive's own cast, for where it has the right meaning. */
  static String as(String sql, DataType type) {
    return "CAST(" + sql + " AS " + nameOf(type) + ")";
  }

  static String nameOf(DataType type) {
    return type.isText() ? "STRING" : type.toString().toUpperCase(Locale.ROOT);
  }

  /** HiveServer2 substitutes variables and strips comments before it parses, quotes or not. */
  static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (PLAIN.matches(c) && !text.startsWith("--", i)) {
        quoted.append(c);
      } else {
        quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      }
    }
    return quoted.append('\'').toString();
  }

  static String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return as("NULL", type);
    }
    String text = Values.text(value);
    return switch (type.kind()) {
      case STRING, VARCHAR -> quote(text);
      case BOOLEAN -> text;
      case INT -> text.startsWith("-") ? as(text, type) : text;
      default -> as(quote(text), type);
    };
  }

  static HiveSql cast(String sql, DataType from, DataType to) {
    if (to.isText()) {
      String text = from.isText() ? sql : as(sql, to);
      return exact(to.kind() == Kind.VARCHAR ? HiveTexts.left(text, to.precision()) : text);
    }
    if (from.isText()) {
      return exact(fromText(sql, to));
    }
    if (from.kind() == Kind.BOOLEAN) {
      return cast(as(sql, DataType.INT), DataType.INT, to);
    }
    if (to.kind() == Kind.BOOLEAN) {
      return exact("(" + sql + " <> 0)");
    }
    String value = as(sql, to);
    if (Types.isTime(to) || Types.isLossless(from, to)) {
      return exact(value);
    }
    if (to.isInteger()) {
      return new HiveSql(value, outside(sql, from, to));
    }
    if (to.kind() == Kind.DECIMAL) {
      return new HiveSql(value, fill("($0 IS NOT NULL AND $1 IS NULL)", sql, value));
    }
    return from.kind() == Kind.DOUBLE
        ? new HiveSql(
            value, fill("(abs($0) < $2 AND abs(CAST($1 AS DOUBLE)) = $2)", sql, value, INFINITY))
        : exact(value);
  }

  /** Whether a number, without its fraction, lies outside an integer type. */
  static String outside(String number, DataType type, DataType integer) {
    int bits =
        switch (integer.kind()) {
          case TINYINT -> Byte.SIZE;
          case SMALLINT -> Short.SIZE;
          case INT -> Integer.SIZE;
          default -> Long.SIZE;
        };
    BigInteger above = BigInteger.ONE.shiftLeft(bits - 1);
    String suffix = type.isFloating() ? "D" : type.isInteger() ? "L" : "BD";
    // No double lies between the lowest bigint and the one below it.
    String below =
        type.isFloating() && bits == Long.SIZE
            ? "< " + above.negate()
            : "<= " + above.negate().subtract(BigInteger.ONE);
    String compared = type.isFloating() ? as(number, DataType.DOUBLE) : number;
    return fill("($0 $1$3 OR $0 >= $2$3)", compared, below, above.toString(), suffix);
  }

  private static String fromText(String sql, DataType to) {
    if (to.kind() == Kind.BOOLEAN) {
      return Casts.FALSE_WORDS.stream()
          .map(HiveCasts::quote)
          .collect(joining(", ", "(NOT lower(" + sql + ") IN (", "))"));
    }
    // Java's $ would also match before a last line break.
    String pattern = Casts.spellingOf(to).pattern().replace("$", "\\z");
    String spelled = fill("regexp_extract($0, $1, 1)", sql, quote(pattern));
    if (to.kind() == Kind.TIMESTAMP) {
      spelled = replace(spelled, "T", " ");
      spelled = replace(spelled, "( [0-9]+:[0-9]+)$", "$1:00");
      spelled = replace(spelled, "(\\.[0-9]{6})[0-9]+", "$1");
    }
    return as(spelled, to);
  }

  private static String replace(String sql, String pattern, String replacement) {
    return fill("regexp_replace($0, $1, $2)", sql, quote(pattern), quote(replacement));
  }
}
