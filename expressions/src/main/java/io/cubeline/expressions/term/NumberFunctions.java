package io.cubeline.expressions.term;

import static io.cubeline.core.type.DataType.BIGINT;
import static io.cubeline.core.type.DataType.DOUBLE;
import static io.cubeline.expressions.term.Terms.call;
import static io.cubeline.expressions.term.Terms.cast;
import static java.math.RoundingMode.CEILING;
import static java.math.RoundingMode.FLOOR;
import static java.math.RoundingMode.HALF_UP;

import io.cubeline.core.type.DataType;
import io.cubeline.core.type.DataType.Kind;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arithmetic: its types and its values. Overflow is an error, and division by zero is NULL. */
final class NumberFunctions {
  static final List<String> NAMES =
      List.of(
          "mod", "abs", "sign", "floor", "ceil", "ceiling", "round", "sqrt", "power", "pow", "exp",
          "ln", "log10");

  private static final int MOST_PLACES = 15;

  private NumberFunctions() {}

  static @Nullable Term bind(Arguments given) {
    return switch (given.function()) {
      case "+" -> given.size() == 1 ? given.number(0) : arithmetic(Op.ADD, given);
      case "-" ->
          given.size() == 1 ? keepingType(Op.NEGATE, given) : arithmetic(Op.SUBTRACT, given);
      case "*" -> arithmetic(Op.MULTIPLY, given);
      case "/" -> arithmetic(Op.DIVIDE, given);
      case "%", "mod" -> arithmetic(Op.MOD, given.expect(2));
      case "abs" -> keepingType(Op.ABS, given.expect(1));
      case "sign" -> call(Op.SIGN, DOUBLE, given.expect(1).floating(0));
      case "floor" -> whole(Op.FLOOR, given.expect(1).number(0));
      case "ceil", "ceiling" -> whole(Op.CEIL, given.expect(1).number(0));
      case "round" -> round(given.expect(1, 2));
      case "sqrt" -> call(Op.SQRT, DOUBLE, given.expect(1).floating(0));
      case "power", "pow" -> call(Op.POWER, DOUBLE, given.expect(2).floating(0), given.floating(1));
      case "exp" -> call(Op.EXP, DOUBLE, given.expect(1).floating(0));
      case "ln" -> call(Op.LN, DOUBLE, given.expect(1).floating(0));
      case "log10" -> call(Op.LOG10, DOUBLE, given.expect(1).floating(0));
      default -> null;
    };
  }

  private static Term keepingType(Op op, Arguments given) {
    Term number = given.number(0);
    return call(op, number.type(), number);
  }

  private static Term arithmetic(Op op, Arguments given) {
    if (given.all().stream().anyMatch(term -> Types.isTime(term.type()))) {
      throw new ExpressionException(
          "'"
              + given.function()
              + "' does not take a date or a timestamp here. Use date_add, date_sub, datediff or"
              + " an interval such as INTERVAL '1' DAY.");
    }
    Term left = given.number(0);
    Term right = given.number(1);
    DataType common = Types.common(left.type(), right.type()).orElseThrow();
    if (common.kind() == Kind.DECIMAL) {
      left = asDecimal(left);
      right = asDecimal(right);
      return call(op, Types.ofDecimalArithmetic(op, left.type(), right.type()), left, right);
    }
    DataType type = op == Op.DIVIDE ? DOUBLE : common;
    return call(op, type, cast(left, type), cast(right, type));
  }

  private static Term asDecimal(Term number) {
    if (number.type().kind() == Kind.DECIMAL) {
      return number;
    }
    return Terms.constantOf(number) instanceof Long constant
        ? Terms.decimal(BigDecimal.valueOf(constant))
        : cast(number, DataType.decimal(Types.wholeDigits(number.type()), 0));
  }

  private static Term whole(Op op, Term number) {
    DataType type = number.type();
    if (type.isInteger()) {
      return cast(number, BIGINT);
    }
    return type.isFloating()
        ? call(op, BIGINT, cast(number, DOUBLE))
        : call(op, Types.decimal(Types.wholeDigits(type) + 1, 0), number);
  }

  private static Term round(Arguments given) {
    Term number = given.number(0);
    DataType type = number.type();
    int places = given.size() == 1 ? 0 : given.constantInteger(1, -MOST_PLACES, MOST_PLACES);
    if (Types.isExact(type) && places >= type.scale()) {
      return number;
    }
    if (type.kind() == Kind.DECIMAL) {
      type = Types.decimal(Types.wholeDigits(type) + 1, Math.max(0, places));
    }
    return call(Op.ROUND, type, number, Terms.integer(places));
  }

  static @Nullable Object evaluate(Op op, DataType type, Object[] values) {
    Object first = values[0];
    Object last = values[values.length - 1];
    if ((op == Op.DIVIDE || op == Op.MOD) && ((Number) last).doubleValue() == 0) {
      return null;
    }
    if (first instanceof Long a && op != Op.ROUND) {
      return ofIntegers(op, type, a, (Long) last);
    }
    if (first instanceof Long || first instanceof BigDecimal) {
      return Values.fit(ofDecimals(op, type, Values.decimal(first), Values.decimal(last)), type);
    }
    if (op == Op.ROUND) {
      return Double.isFinite(((Number) first).doubleValue())
          ? Casts.cast(Values.decimal(first).setScale(((Long) last).intValue(), HALF_UP), type)
          : first;
    }
    Double result = ofDoubles(op, ((Number) first).doubleValue(), ((Number) last).doubleValue());
    if (result == null) {
      return null;
    }
    return type.kind() == Kind.FLOAT ? (Object) result.floatValue() : Casts.cast(result, type);
  }

  private static long ofIntegers(Op op, DataType type, long a, long b) {
    try {
      long result =
          switch (op) {
            case ADD -> Math.addExact(a, b);
            case SUBTRACT -> Math.subtractExact(a, b);
            case MULTIPLY -> Math.multiplyExact(a, b);
            case MOD -> a % b;
            case NEGATE -> Math.negateExact(a);
            case ABS -> Math.absExact(a);
            default -> throw new IllegalArgumentException(op + " of integers");
          };
      return Values.fit(result, type);
    } catch (ArithmeticException overflow) {
      throw Values.overflow(
          ofDecimals(op, type, BigDecimal.valueOf(a), BigDecimal.valueOf(b)).toString(), type);
    }
  }

  private static BigDecimal ofDecimals(Op op, DataType type, BigDecimal a, BigDecimal b) {
    return switch (op) {
      case ADD -> a.add(b);
      case SUBTRACT -> a.subtract(b);
      case MULTIPLY -> a.multiply(b);
      case DIVIDE -> a.divide(b, type.scale(), HALF_UP);
      case MOD -> a.remainder(b);
      case NEGATE -> a.negate();
      case ABS -> a.abs();
      case FLOOR -> a.setScale(0, FLOOR);
      case CEIL -> a.setScale(0, CEILING);
      case ROUND -> a.setScale(b.intValue(), HALF_UP);
      default -> throw new IllegalArgumentException(op + " of decimals");
    };
  }

  private static @Nullable Double ofDoubles(Op op, double a, double b) {
    if ((op == Op.SQRT && a < 0) || ((op == Op.LN || op == Op.LOG10) && a <= 0)) {
      return null;
    }
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case MOD -> a % b;
      case NEGATE -> -a;
      case ABS -> Math.abs(a);
      case SIGN -> a > 0 ? 1.0 : a < 0 ? -1.0 : 0.0;
      case FLOOR -> Math.floor(a);
      case CEIL -> Math.ceil(a);
      case SQRT -> Math.sqrt(a);
      // IEEE 754's corner cases, where Java alone gives NaN.
      case POWER -> (a == 1 || (a == -1 && Double.isInfinite(b))) ? 1 : Math.pow(a, b);
      case EXP -> Math.exp(a);
      case LN -> Math.log(a);
      case LOG10 -> Math.log10(a);
      default -> throw new IllegalArgumentException(op + " of doubles");
    };
  }
}
