package io.cubeline.query.exec;

import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out several terms for a row. */
public final class Projection {
  private final List<Evaluator> evaluators;

  public Projection(List<Term> terms) {
    evaluators = terms.stream().map(Evaluator::of).toList();
  }

  public @Nullable Object[] of(@Nullable Object[] row) {
    @Nullable Object[] values = new Object[evaluators.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = evaluators.get(i).evaluate(row);
    }
    return values;
  }
}
