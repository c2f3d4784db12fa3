package io.cubeline.expressions.hive;

import static io.cubeline.expressions.hive.HiveCasts.quote;
import static io.cubeline.expressions.hive.HiveSql.fill;
import static java.util.Objects.requireNonNull;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Term.Call;
import io.cubeline.expressions.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Functions of text in HiveQL. Hive's own count UTF-16 units and would cut an emoji in half, so
 * text is cut by regular expressions, which count code points.
 */
final class HiveTexts {
  /** More than any text has. */
  private static final long MOST = 1_000_000_000;

  private HiveTexts() {}

  static String write(Call call, List<String> parts) {
    String text = parts.get(0);
    return switch (call.op()) {
      case LIKE -> fill("($0 RLIKE $1)", text, quote(regex(constant(call, 1).toString())));
      case UPPER -> "upper(" + text + ")";
      // Java would give İ two letters, and Σ another at the end of a word.
      case LOWER -> fill("lower(translate($0, $1, $2))", text, quote("İΣ"), quote("iσ"));
      case SUBSTR -> substr(call, parts);
      case LEFT -> extract(text, pattern("(?s)^(.{0,", count(call, parts, 1), "})"));
      case RIGHT -> extract(text, pattern("(?s)^.*?(.{0,", count(call, parts, 1), "})\\z"));
      case REPLACE ->
          Terms.constantOf(call.argument(1)) instanceof String old && !old.isEmpty()
              ? fill("replace($0, $1, $2)", parts)
              : fill(
                  "replace($0, $1, CASE WHEN $1 = '' AND $2 IS NOT NULL THEN '' ELSE $2 END)",
                  parts);
      case INSTR ->
          Terms.constantOf(call.argument(1)) instanceof String part && !part.isEmpty()
              ? fill("instr($0, $1)", parts)
              : fill("CASE WHEN $1 = '' AND $0 IS NOT NULL THEN 1 ELSE instr($0, $1) END", parts);
      case LPAD -> {
        String padding = fill("repeat($2, $1)", parts);
        String missing = fill("CAST(greatest($1 - length($0), 0) AS STRING)", parts);
        String filler = extract(padding, pattern("(?s)^(.{0,", new Count(null, missing), "})"));
        yield left(fill("concat($0, $1)", filler, text), (Long) constant(call, 1));
      }
      case RPAD -> left(fill("concat($0, repeat($2, $1))", parts), (Long) constant(call, 1));
      default -> call.op().spelling() + "(" + String.join(", ", parts) + ")";
    };
  }

  static String left(String text, long count) {
    return extract(text, quote("(?s)^(.{0," + count + "})"));
  }

  /** A number of code points: a constant, or else SQL for its digits. */
  private record Count(@Nullable Long constant, String digits) {
    static Count of(long constant) {
      long clamped = Math.max(0, Math.min(MOST, constant));
      return new Count(clamped, quote(Long.toString(clamped)));
    }

    static Count of(String sql) {
      return new Count(null, "CAST(least(greatest(" + sql + ", 0L), " + MOST + "L) AS STRING)");
    }
  }

  private static Count count(Call call, List<String> parts, int position) {
    return Terms.constantOf(call.argument(position)) instanceof Long constant
        ? Count.of(constant)
        : Count.of(HiveCasts.as(parts.get(position), DataType.BIGINT));
  }

  private static String substr(Call call, List<String> parts) {
    String start;
    if (Terms.constantOf(call.argument(1)) instanceof Long position) {
      start =
          position < 0
              ? fromEnd(Count.of(-Math.max(position, -MOST)))
              : fromStart(Count.of(position - 1));
    } else {
      String position = HiveCasts.as(parts.get(1), DataType.BIGINT);
      start =
          fill(
              "CASE WHEN $0 < 0 THEN $1 ELSE $2 END",
              position,
              fromEnd(Count.of("(-greatest(" + position + ", -" + MOST + "L))")),
              fromStart(Count.of(position + " - 1L")));
    }
    return extract(
        parts.get(0), fill("concat($0, $1)", start, pattern("(.{0,", count(call, parts, 2), "})")));
  }

  private static String fromStart(Count skipped) {
    return pattern("(?s)^.{", skipped, "}");
  }

  private static String fromEnd(Count left) {
    return pattern("(?s)^.*?(?=.{", left, "}\\z)");
  }

  private static String pattern(String before, Count count, String after) {
    return count.constant != null
        ? quote(before + count.constant + after)
        : fill("concat($0, $1, $2)", quote(before), count.digits, quote(after));
  }

  /** The first group, or '' if the pattern does not match. */
  private static String extract(String text, String pattern) {
    return fill("regexp_extract($0, $1, 1)", text, pattern);
  }

  /** Hive's LIKE cannot escape a backslash. */
  private static String regex(String like) {
    StringBuilder regex = new StringBuilder("(?s)^");
    int lastRun = -1;
    int[] written = like.codePoints().toArray();
    for (int i = 0; i < written.length; i++) {
      int c = written[i];
      if (c == '%') {
        // The earliest match of a part between two runs is as good as any, so none is tried again.
        if (lastRun >= 0) {
          regex.insert(lastRun, "(?>").append(')');
        }
        lastRun = regex.length();
        regex.append(".*?");
      } else if (c == '_') {
        regex.append('.');
      } else {
        int literal = c == '\\' ? written[++i] : c;
        regex.append(
            Character.isLetterOrDigit(literal)
                ? Character.toString(literal)
                : "\\x{" + Integer.toHexString(literal) + "}");
      }
    }
    return regex.append("\\z").toString();
  }

  private static Object constant(Call call, int position) {
    return requireNonNull(Terms.constantOf(call.argument(position)));
  }
}
