package io.cubeline.expressions.hive;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Term.Call;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A term in HiveQL. No part of it depends on the session's zone.
 *
 * @param value has the evaluator's meaning and exactly the term's type, with {@code string} for all
 *     text
 * @param overflow a condition that holds for the rows that the evaluator refuses, where Hive would
 *     wrap around or give NULL; null if no row can overflow
 */
public record HiveSql(String value, @Nullable String overflow) {
  /** What a session must set. Hive would turn two comparisons into a BETWEEN that mistakes NULL. */
  public static final Map<String, String> SETTINGS = Map.of("hive.optimize.point.lookup", "false");

  /** Hive cannot name a part to use it twice, so nested calls can multiply the text's length. */
  private static final int LONGEST = 2_000_000;

  /**
   * Writes a term.
   *
   * @param columns gives the SQL that names a column
   * @throws ExpressionException if the text grows too long
   */
  public static HiveSql of(Term term, Function<Term.Column, String> columns) {
    if (term instanceof Term.Column column) {
      String name = columns.apply(column);
      // A char's or varchar's length would otherwise reach into results.
      return new HiveSql(
          column.type().kind() == Kind.VARCHAR ? HiveCasts.as(name, DataType.STRING) : name, null);
    }
    if (!(term instanceof Call call)) {
      return new HiveSql(HiveCasts.literal(Terms.constantOf(term), term.type()), null);
    }
    List<HiveSql> arguments = new ArrayList<>();
    for (Term argument : call.arguments()) {
      arguments.add(of(argument, columns));
    }
    List<String> parts = arguments.stream().map(HiveSql::value).toList();
    HiveSql own = write(call, parts);
    String overflow = overflow(call, arguments, own.overflow);
    if (own.value.length() > LONGEST || (overflow != null && overflow.length() > LONGEST)) {
      throw new ExpressionException(
          "Written out for Hive, "
              + TermText.forMessage(term)
              + " is too long. Nest fewer functions, or compute it in a view.");
    }
    return new HiveSql(own.value, overflow);
  }

  /** Text as a constant, in which neither a backslash nor {@code ${…}} means anything. */
  public static String text(String text) {
    return HiveCasts.quote(text);
  }

  /** The type that values of this one have in what {@link #of} writes. */
  public static String type(DataType type) {
    return HiveCasts.nameOf(type);
  }

  /**
   * Whether Hive's vectorized engine gives the term the same meaning as its row engine. It has its
   * own code for each function, which differs on NaN, rounding and old dates.
   */
  public static boolean vectorizes(Term term) {
    return term.find(Call.class).allMatch(HiveSql::hasOneMeaning);
  }

  private static boolean hasOneMeaning(Call call) {
    DataType from = call.argument(0).type();
    DataType to = call.type();
    return switch (call.op()) {
      case AND, OR, NOT, IS_NULL, CASE, COALESCE, CONCAT, LENGTH -> true;
      case EQUAL, LESS, LESS_OR_EQUAL, IN -> !from.isFloating();
      case ADD, SUBTRACT, MULTIPLY, NEGATE -> to.isInteger();
      case CAST ->
          (from.isInteger() && to.isInteger()) || (from.isText() && to.kind() == Kind.STRING);
      default -> false;
    };
  }

  static HiveSql exact(String value) {
    return new HiveSql(value, null);
  }

  private static HiveSql write(Call call, List<String> parts) {
    return switch (call.op().family()) {
      case LOGIC ->
          call.is(Op.CAST)
              ? HiveCasts.cast(parts.get(0), call.argument(0).type(), call.type())
              : exact(logic(call, parts));
      case NUMBER -> HiveNumbers.write(call, parts);
      case TEXT -> exact(HiveTexts.write(call, parts));
      case TIME -> HiveTimes.write(call, parts);
    };
  }

  private static String logic(Call call, List<String> parts) {
    return switch (call.op()) {
      case AND, OR -> "(" + String.join(" " + call.op() + " ", parts) + ")";
      case NOT -> fill("(NOT $0)", parts);
      case IS_NULL -> fill("($0 IS NULL)", parts);
      case EQUAL -> fill("($0 = $1)", parts);
      case LESS -> fill("($0 < $1)", inCodePointOrder(call, parts));
      case LESS_OR_EQUAL -> fill("($0 <= $1)", inCodePointOrder(call, parts));
      case NOT_DISTINCT -> fill("($0 <=> $1)", parts);
      case IN -> in(call, parts);
      case CASE -> HiveCasts.as(TermText.choice(parts), call.type());
      case NULLIF ->
          HiveCasts.as(fill("CASE WHEN $0 = $1 THEN NULL ELSE $0 END", parts), call.type());
      default ->
          HiveCasts.as(call.op().spelling() + "(" + String.join(", ", parts) + ")", call.type());
    };
  }

  /**
   * Hive may compare UTF-16 units, whose order is that of code points only below the surrogates.
   */
  private static List<String> inCodePointOrder(Call call, List<String> parts) {
    boolean safe =
        !call.argument(0).type().isText()
            || call.arguments().stream()
                .anyMatch(
                    side ->
                        Terms.constantOf(side) instanceof String text
                            && text.chars().allMatch(c -> c < Character.MIN_SURROGATE));
    return safe ? parts : parts.stream().map(part -> "CAST(" + part + " AS BINARY)").toList();
  }

  /** Hive's IN looks values up by their hashes, which only equal types and plain values share. */
  private static String in(Call call, List<String> parts) {
    DataType type = call.argument(0).type();
    List<String> items = parts.subList(1, parts.size());
    boolean alike =
        !type.isFloating()
            && call.arguments().stream()
                .skip(1)
                .allMatch(
                    item -> Terms.constantOf(item) != null && type(item.type()).equals(type(type)));
    return alike
        ? "(" + parts.get(0) + " IN (" + String.join(", ", items) + "))"
        : items.stream()
            .map(item -> parts.get(0) + " = " + item)
            .collect(joining(" OR ", "(", ")"));
  }

  /** An argument's overflow counts only for the rows in which the evaluator comes to it. */
  private static @Nullable String overflow(
      Call call, List<HiveSql> arguments, @Nullable String own) {
    String later = own;
    for (int i = arguments.size() - 1; i >= 0; i--) {
      HiveSql argument = arguments.get(i);
      boolean isCondition = call.is(Op.CASE) && i % 2 == 0 && i + 1 < arguments.size();
      if (isCondition) {
        String then = arguments.get(i + 1).overflow;
        if (then != null || later != null) {
          later =
              "CASE WHEN "
                  + argument.value
                  + " THEN "
                  + requireNonNullElse(then, "false")
                  + " ELSE "
                  + requireNonNullElse(later, "false")
                  + " END";
        }
      } else if (call.is(Op.CASE) && i % 2 == 1) {
        continue;
      } else if (later != null && i + 1 < arguments.size()) {
        later = whenPassed(call.op(), argument.value, later);
      }
      if (argument.overflow != null) {
        later = later == null ? argument.overflow : "(" + argument.overflow + " OR " + later + ")";
      }
    }
    return later;
  }

  private static String whenPassed(Op op, String argument, String later) {
    return switch (op) {
      case AND -> "(coalesce(" + argument + ", true) AND " + later + ")";
      case OR -> "(NOT coalesce(" + argument + ", false) AND " + later + ")";
      case COALESCE -> "(" + argument + " IS NULL AND " + later + ")";
      case NOT_DISTINCT, NULLIF, IN, CONCAT_WS -> later;
      default -> "(" + argument + " IS NOT NULL AND " + later + ")";
    };
  }

  /** Puts the parts in place of $0, $1 and so on. */
  static String fill(String template, List<String> parts) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < template.length(); i++) {
      char c = template.charAt(i);
      text.append(c == '$' ? parts.get(template.charAt(++i) - '0') : c);
    }
    return text.toString();
  }

  static String fill(String template, String... parts) {
    return fill(template, List.of(parts));
  }
}
