package io.cubeline.expressions;

import static io.cubeline.expressions.term.TermText.quoteText;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import io.cubeline.expressions.term.Casts;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Types;
import io.cubeline.expressions.term.Values;
import java.util.Locale;

/** Constants and casts in DuckDB's SQL. Its own casts round where Hive's truncate, and so on. */
final class DuckDbCasts {
  /** A decimal of up to this many digits is exact in a double. */
  private static final int DOUBLE_DIGITS = 15;

  private DuckDbCasts() {}

  /** DuckDB's own cast, for where it has the right meaning. */
  static String as(String sql, DataType type) {
    return "CAST(" + sql + " AS " + nameOf(type) + ")";
  }

  private static String nameOf(DataType type) {
    return type.isText() ? "VARCHAR" : type.toString().toUpperCase(Locale.ROOT);
  }

  static String literal(Term.Literal literal) {
    Object value = literal.value();
    if (value instanceof String text) {
      // DuckDB's parser takes a NUL for the end of the statement.
      return Splitter.on('\0')
          .splitToStream(text)
          .map(TermText::quoteText)
          .collect(joining(" || chr(0) || ", "CAST(", " AS VARCHAR)"));
    }
    return as(value == null ? "NULL" : quoteText(Values.text(value)), literal.type());
  }

  static String cast(String sql, DataType from, DataType to) {
    if (to.isText()) {
      String text = toText(sql, from);
      return to.kind() == Kind.VARCHAR ? "left(" + text + ", " + to.precision() + ")" : text;
    }
    if (from.isText()) {
      return fromText(sql, to);
    }
    if (to.isInteger() && from.isNumeric() && !from.isInteger()) {
      return as("trunc(" + sql + ")", to);
    }
    // Between binary and decimal fractions, only the way through text is correctly rounded.
    boolean throughText =
        (from.isFloating() && to.kind() == Kind.DECIMAL)
            || (from.kind() == Kind.DECIMAL
                && to.isFloating()
                && (to.kind() == Kind.FLOAT || from.precision() > DOUBLE_DIGITS));
    return as(throughText ? as(sql, DataType.STRING) : sql, to);
  }

  private static String toText(String sql, DataType from) {
    if (from.isText()) {
      return sql;
    }
    String text = as(sql, DataType.STRING);
    if (from.kind() == Kind.DECIMAL && Types.wholeDigits(from) == 0) {
      return "replace(" + text + ", '.', '0.')";
    }
    return from.kind() == Kind.BOOLEAN ? "upper(" + text + ")" : text;
  }

  private static String fromText(String sql, DataType to) {
    if (to.kind() == Kind.BOOLEAN) {
      return Casts.FALSE_WORDS.stream()
          .map(TermText::quoteText)
          .collect(joining(", ", "(lower(" + sql + ") NOT IN (", "))"));
    }
    String pattern = quoteText(Casts.spellingOf(to).pattern());
    return "TRY_CAST(regexp_extract(" + sql + ", " + pattern + ", 1) AS " + nameOf(to) + ")";
  }
}
