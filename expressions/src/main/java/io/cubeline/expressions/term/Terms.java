package io.cubeline.expressions.term;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import io.cubeline.expressions.term.Term.Call;
import io.cubeline.expressions.term.Term.Literal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes constants, casts and conditions, and brings terms to one type. */
public final class Terms {
  /** With computed columns expanded, which can double a term at each step. */
  public static final int MAX_PARTS = 200_000;

  public static final int MAX_DEPTH = 400;

  public static final Literal TRUE = new Literal(true, DataType.BOOLEAN);
  public static final Literal FALSE = new Literal(false, DataType.BOOLEAN);

  private Terms() {}

  public static Literal text(String value) {
    return new Literal(value, DataType.STRING);
  }

  /** An int if it fits one, else a bigint. */
  public static Literal integer(long value) {
    return new Literal(value, value == (int) value ? DataType.INT : DataType.BIGINT);
  }

  /** A decimal of just these digits, or a double if they are too many. */
  public static Literal decimal(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    long precision = Math.max((long) value.precision() - value.scale() + scale, scale);
    return precision > DataType.MAX_PRECISION
        ? new Literal(value.doubleValue(), DataType.DOUBLE)
        : new Literal(value.setScale(scale), DataType.decimal((int) precision, scale));
  }

  /** A call whose arguments are already of the right types. A constant one is worked out now. */
  static Term call(Op op, DataType type, List<Term> arguments) {
    Call call = new Call(op, arguments, type);
    checkSize(call);
    for (Term argument : arguments) {
      if (!(argument instanceof Literal)) {
        return call;
      }
    }
    try {
      return new Literal(Evaluator.of(call).evaluate(new Object[0]), type);
    } catch (ExpressionException failure) {
      // It may stand in a branch that no row takes. If one does, it fails then.
      return call;
    }
  }

  static Term call(Op op, DataType type, Term... arguments) {
    return call(op, type, List.of(arguments));
  }

  /** Refuses a term that is too large to work with, in a time that the limit bounds. */
  public static Term checkSize(Term term) {
    partsLeft(term, MAX_PARTS, 0);
    return term;
  }

  private static int partsLeft(Term term, int allowed, int depth) {
    if (allowed == 0 || depth > MAX_DEPTH) {
      throw new ExpressionException(
          "Written out in full, the expression has over "
              + (allowed == 0 ? MAX_PARTS + " parts" : MAX_DEPTH + " levels")
              + ". Simplify it.");
    }
    int left = allowed - 1;
    for (Term argument : term.arguments()) {
      left = partsLeft(argument, left, depth + 1);
    }
    return left;
  }

  public static Term cast(Term term, DataType type) {
    if (term instanceof Term.Null) {
      return new Literal(null, type);
    }
    if (term.type().equals(type)) {
      return term;
    }
    if (!Casts.exists(term.type(), type)) {
      throw new ExpressionException(
          "There is no cast from "
              + term.type()
              + " to "
              + type
              + (term.type().isFloating() && type.isText()
                  ? ", since engines print it differently. Cast it to a decimal first."
                  : ". Go through text, or use unix_timestamp or timestamp_seconds."));
    }
    return call(Op.CAST, type, term);
  }

  /** Like a cast, but a text constant that does not spell such a value is a mistake. */
  public static Term convert(Term term, DataType type) {
    Term converted = cast(term, type);
    if (constantOf(term) instanceof String text && constantOf(converted) == null) {
      String example =
          switch (type.kind()) {
            case DATE -> "a date. Write it as '2024-03-01'.";
            case TIMESTAMP -> "a timestamp. Write it as '2024-03-01 12:00:00'.";
            default -> "a number. Write one such as 12.5.";
          };
      throw new ExpressionException(TermText.quoteText(text) + " is not " + example);
    }
    return converted;
  }

  /** Its value, if it is a constant other than NULL. */
  public static @Nullable Object constantOf(Term term) {
    return term instanceof Literal literal ? literal.value() : null;
  }

  public static Term condition(Term term) {
    if (!(term instanceof Term.Null) && term.type().kind() != Kind.BOOLEAN) {
      throw new ExpressionException(
          "A condition is needed here, but "
              + TermText.forMessage(term)
              + " is of type "
              + term.type()
              + ". Compare it with something.");
    }
    return cast(term, DataType.BOOLEAN);
  }

  public static Term and(List<Term> conditions) {
    return connect(Op.AND, conditions, TRUE);
  }

  public static Term or(List<Term> conditions) {
    return connect(Op.OR, conditions, FALSE);
  }

  private static Term connect(Op op, List<Term> conditions, Term neutral) {
    List<Term> parts = new ArrayList<>();
    for (Term condition : conditions) {
      parts.addAll(condition(condition).split(op));
    }
    parts.removeIf(neutral::equals);
    if (parts.size() <= 1) {
      return parts.isEmpty() ? neutral : parts.get(0);
    }
    return call(op, DataType.BOOLEAN, parts);
  }

  /** Negates a condition, and moves the NOT as far in as it goes. */
  public static Term not(Term term) {
    Term condition = condition(term);
    List<Term> parts = condition.arguments();
    if (!(condition instanceof Call call)) {
      return call(Op.NOT, DataType.BOOLEAN, condition);
    }
    return switch (call.op()) {
      case NOT -> parts.get(0);
      case AND -> or(parts.stream().map(Terms::not).toList());
      case OR -> and(parts.stream().map(Terms::not).toList());
      case LESS -> call(Op.LESS_OR_EQUAL, DataType.BOOLEAN, parts.get(1), parts.get(0));
      case LESS_OR_EQUAL -> call(Op.LESS, DataType.BOOLEAN, parts.get(1), parts.get(0));
      default -> call(Op.NOT, DataType.BOOLEAN, condition);
    };
  }

  /** The type for a place that takes any of these terms, such as the result of a CASE. */
  public static DataType commonType(List<Term> terms) {
    DataType common = null;
    for (Term term : terms) {
      if (!(term instanceof Term.Null)) {
        common = common == null ? term.type() : mix(common, term.type());
      }
    }
    return common == null ? DataType.STRING : common;
  }

  private static DataType mix(DataType left, DataType right) {
    if (left.isText() != right.isText()) {
      DataType other = left.isText() ? right : left;
      if (Types.isTime(other) || Types.isExact(other)) {
        return DataType.STRING;
      }
    }
    // Without its quotes, a day is a subtraction.
    String cure =
        (Types.isTime(left) && right.isNumeric()) || (left.isNumeric() && Types.isTime(right))
            ? "Write a day in quotes, as in '2024-03-01'."
            : "Cast one to the other.";
    return Types.common(left, right)
        .orElseThrow(
            () ->
                new ExpressionException(
                    "The types " + left + " and " + right + " do not mix. " + cure));
  }

  static List<Term> unify(List<Term> terms) {
    DataType type = commonType(terms);
    return terms.stream().map(term -> cast(term, type)).toList();
  }

  /**
   * Prepares terms to be compared. Integers and decimals are compared as they are, which is exact.
   * Text is read as what it is compared with.
   */
  public static List<Term> comparable(List<Term> terms) {
    List<Term> typed =
        terms.stream()
            .filter(term -> !(term instanceof Term.Null || term.type().isText()))
            .toList();
    if (typed.isEmpty()) {
      return terms.stream()
          .map(term -> term instanceof Term.Null ? cast(term, DataType.STRING) : term)
          .toList();
    }
    DataType type = commonType(typed);
    boolean readsText = terms.stream().anyMatch(term -> term.type().isText() && isVariable(term));
    DataType target = type.isNumeric() && readsText ? DataType.DOUBLE : type;
    if (!Types.isExact(target)) {
      return terms.stream().map(term -> convert(term, target)).toList();
    }
    DataType preferred =
        typed.stream().filter(Terms::isVariable).findFirst().orElse(typed.get(0)).type();
    return terms.stream().map(term -> isVariable(term) ? term : exact(term, preferred)).toList();
  }

  private static boolean isVariable(Term term) {
    return !(term instanceof Literal || term instanceof Term.Null);
  }

  /** A constant in the preferred type if that loses nothing, so that 9 and 9.0 are one term. */
  private static Term exact(Term constant, DataType preferred) {
    Object value = constantOf(constant);
    if (value == null) {
      return new Literal(null, preferred);
    }
    Term number = constant;
    if (value instanceof String text) {
      Term floating = convert(constant, DataType.DOUBLE);
      number =
          constantOf(floating) instanceof Double finite && Double.isFinite(finite)
              ? decimal(new BigDecimal(text.strip()))
              : floating;
    }
    if (!Types.isExact(number.type()) || !(constantOf(number) instanceof Number given)) {
      throw new ExpressionException(
          TermText.forMessage(constant) + " is not a number of up to 38 digits.");
    }
    Object fitted = Values.fitOrNull(Values.decimal(given), preferred);
    return fitted != null && Values.compare(fitted, given) == 0
        ? new Literal(fitted, preferred)
        : number;
  }
}
