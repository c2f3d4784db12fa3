package io.cubeline.query.exec;

import static com.google.common.base.Strings.lenientFormat;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.TermText;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Types;
import java.util.Locale;

/**
 * An aggregate in a query.
 *
 * @param argument a constant for {@code count(*)}. A FILTER is a CASE around it.
 */
public record Aggregate(Function function, boolean distinct, Term argument) {
  /** An aggregate function. Each skips NULL. */
  public enum Function {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX;

    public String spelling() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Types a call by Hive's rules. */
  public static Aggregate of(Function function, boolean distinct, Term argument) {
    DataType type = argument.type();
    if (function == Function.SUM || function == Function.AVG) {
      if (!type.isNumeric() && !type.isText()) {
        throw new ExpressionException(
            lenientFormat(
                "%s needs a number, but %s is of type %s. Cast it, or use a CASE.",
                function.spelling(), TermText.forMessage(argument), type));
      }
      type = type.isText() ? DataType.DOUBLE : type;
    }
    boolean extreme = function == Function.MIN || function == Function.MAX;
    return new Aggregate(function, distinct && !extreme, Terms.cast(argument, type));
  }

  public DataType type() {
    return switch (function) {
      case COUNT -> DataType.BIGINT;
      case SUM -> Types.ofSum(argument.type());
      case AVG -> Types.ofAverage(argument.type());
      case MIN, MAX -> argument.type();
    };
  }

  public Aggregate over(Term other) {
    return new Aggregate(function, distinct, other);
  }

  /** As a cube file would list it, given its argument's text. */
  public String describe(String argumentText) {
    return function.spelling() + (distinct ? "(distinct " : "(") + argumentText + ")";
  }
}
