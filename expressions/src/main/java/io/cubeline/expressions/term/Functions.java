package io.cubeline.expressions.term;

import static io.cubeline.core.type.DataType.BOOLEAN;
import static io.cubeline.expressions.term.Terms.call;
import static io.cubeline.expressions.term.Terms.not;

import io.cubeline.core.error.Spelling;
import io.cubeline.core.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions and operators that SQL may use. Each means the same in every engine. */
public final class Functions {
  /** Those written as {@code name(arguments)}. */
  public static final List<String> NAMES =
      Stream.of(
              List.of("coalesce", "nvl", "ifnull", "if", "nullif", "greatest", "least"),
              NumberFunctions.NAMES,
              TextFunctions.NAMES,
              TimeFunctions.NAMES)
          .flatMap(List::stream)
          .sorted()
          .toList();

  private Functions() {}

  /**
   * Types a call.
   *
   * @param name a function's name, or an operator such as {@code <=} or {@code is not null}, in
   *     lower case. The second argument of {@code cast} is any term of the wanted type.
   * @throws ExpressionException if the function is unknown or does not take these arguments
   */
  public static Term apply(String name, List<Term> arguments) {
    Arguments given = new Arguments(name, arguments);
    Term term = logic(given);
    term = term != null ? term : NumberFunctions.bind(given);
    term = term != null ? term : TextFunctions.bind(given);
    term = term != null ? term : TimeFunctions.bind(given);
    if (term == null) {
      throw unknown(name);
    }
    return term;
  }

  public static Term apply(String name, Term... arguments) {
    return apply(name, List.of(arguments));
  }

  public static ExpressionException unknown(String name) {
    return unknown(name, NAMES);
  }

  public static ExpressionException unknown(String name, List<String> known) {
    return new ExpressionException(
        "'"
            + name
            + "' is not a function that Cubeline offers."
            + Spelling.nearest(name.toLowerCase(Locale.ROOT), known)
                .map(nearest -> " Did you mean '" + nearest + "'?")
                .orElse("")
            + " They are listed in docs/expressions.md.");
  }

  private static @Nullable Term logic(Arguments given) {
    List<Term> all = given.all();
    return switch (given.function()) {
      case "and" -> Terms.and(all);
      case "or" -> Terms.or(all);
      case "not" -> not(given.expect(1).get(0));
      case "=" -> compare(Op.EQUAL, all);
      case "<>", "!=" -> not(compare(Op.EQUAL, all));
      case "<" -> compare(Op.LESS, all);
      case "<=" -> compare(Op.LESS_OR_EQUAL, all);
      case ">" -> apply("<", given.get(1), given.get(0));
      case ">=" -> apply("<=", given.get(1), given.get(0));
      case "is not distinct from", "<=>" -> compare(Op.NOT_DISTINCT, all);
      case "is distinct from" -> not(compare(Op.NOT_DISTINCT, all));
      case "is null", "is unknown" -> call(Op.IS_NULL, BOOLEAN, Terms.unify(all));
      case "is not null", "is not unknown" -> not(apply("is null", all));
      case "is true" -> apply("coalesce", Terms.condition(given.get(0)), Terms.FALSE);
      case "is false" -> apply("is true", not(given.get(0)));
      case "is not true" -> not(apply("is true", all));
      case "is not false" -> not(apply("is false", all));
      case "between" ->
          apply(
              "and",
              apply(">=", given.get(0), given.get(1)),
              apply("<=", given.get(0), given.get(2)));
      case "not between" -> not(apply("between", all));
      case "in" -> compare(all.size() == 2 ? Op.EQUAL : Op.IN, all);
      case "not in" -> not(apply("in", all));
      case "case" -> choice(all);
      case "if" -> choice(given.expect(3).all());
      case "coalesce" -> overOneType(Op.COALESCE, given.expectAtLeast(1));
      case "nvl", "ifnull" -> overOneType(Op.COALESCE, given.expect(2));
      case "nullif" -> nullIf(given.expect(2));
      case "greatest" -> overOneType(Op.GREATEST, given.expectAtLeast(2));
      case "least" -> overOneType(Op.LEAST, given.expectAtLeast(2));
      case "cast" -> Terms.cast(given.expect(2).get(0), given.get(1).type());
      default -> null;
    };
  }

  private static Term compare(Op op, List<Term> terms) {
    return call(op, BOOLEAN, Terms.comparable(terms));
  }

  private static Term overOneType(Op op, Arguments given) {
    List<Term> terms = Terms.unify(given.all());
    return terms.size() == 1 ? terms.get(0) : call(op, terms.get(0).type(), terms);
  }

  private static Term nullIf(Arguments given) {
    List<Term> pair = Terms.comparable(given.all());
    if (pair.get(0).equals(given.get(0))) {
      return call(Op.NULLIF, pair.get(0).type(), pair);
    }
    return choice(List.of(compare(Op.EQUAL, pair), new Term.Null(), given.get(0)));
  }

  private static Term choice(List<Term> parts) {
    List<Term> results = new ArrayList<>();
    for (int i = 1; i < parts.size(); i += 2) {
      results.add(parts.get(i));
    }
    results.add(parts.get(parts.size() - 1));
    DataType type = Terms.commonType(results);
    List<Term> typed = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      boolean isCondition = i % 2 == 0 && i < parts.size() - 1;
      typed.add(isCondition ? Terms.condition(parts.get(i)) : Terms.cast(parts.get(i), type));
    }
    return call(Op.CASE, type, typed);
  }
}
