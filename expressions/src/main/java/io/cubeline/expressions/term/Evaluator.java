package io.cubeline.expressions.term;

import org.jspecify.annotations.Nullable;

/** Works out a term's value for a row. */
@FunctionalInterface
public interface Evaluator {
  /**
   * Returns the value, or null for NULL.
   *
   * @param row the values of the term's {@link Term.Field}s
   * @throws ExpressionException on overflow
   */
  @Nullable Object evaluate(@Nullable Object[] row);

  /** Whether a condition is true, rather than false or NULL. */
  default boolean holds(@Nullable Object[] row) {
    return evaluate(row) instanceof Boolean truth && truth;
  }

  /** Prepares a term that has no {@link Term.Column}s. */
  static Evaluator of(Term term) {
    return Evaluators.of(term);
  }
}
