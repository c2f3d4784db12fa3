package io.cubeline.query.exec;

import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import com.google.common.collect.TreeMultiset;
import com.google.common.math.LongMath;
import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What runs above the cuboids, on aggregated rows in memory. Calcite's own runtime would compile
 * code for each query, order text by UTF-16 units and cut timestamps to milliseconds.
 */
public record Operators(Budget budget) {
  public Rows filter(Rows input, Term condition) {
    Evaluator test = Evaluator.of(condition);
    return () -> {
      List<@Nullable Object[]> kept = new ArrayList<>();
      for (@Nullable Object[] row : input.get()) {
        budget.step();
        if (test.holds(row)) {
          kept.add(row);
        }
      }
      return kept;
    };
  }

  public Rows project(Rows input, List<Term> terms) {
    Projection projection = new Projection(terms);
    return () -> {
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (@Nullable Object[] row : input.get()) {
        budget.step();
        rows.add(projection.of(row));
      }
      return rows;
    };
  }

  public Rows aggregate(Rows input, GroupBy groupBy) {
    Projection keys = new Projection(groupBy.keys());
    Projection arguments =
        new Projection(groupBy.aggregates().stream().map(Aggregate::argument).toList());
    return () -> {
      Groups groups = new Groups(groupBy, budget);
      for (@Nullable Object[] row : input.get()) {
        @Nullable Object[] values = arguments.of(row);
        groups.update(
            keys.of(row),
            accumulators -> {
              for (int i = 0; i < values.length; i++) {
                accumulators[i].add(values[i], 1);
              }
            });
      }
      return groups.finish();
    };
  }

  /** Orders the rows, and keeps some. With a small limit, it sorts only those that it may keep. */
  public Rows sort(Rows input, List<SortKey> keys, long offset, long limit) {
    return () -> {
      List<@Nullable Object[]> rows = input.get();
      int end = (int) Math.min(rows.size(), LongMath.saturatedAdd(offset, limit));
      if (!keys.isEmpty()) {
        rows = Ordering.from(SortKey.order(keys)).leastOf(rows, end);
      }
      return rows.subList((int) Math.min(offset, end), end);
    };
  }

  public Rows concat(List<Rows> inputs) {
    return () -> {
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (Rows input : inputs) {
        rows.addAll(input.get());
        budget.checkHeld(rows.size());
      }
      return rows;
    };
  }

  /** INTERSECT ALL if matched rows are kept, and EXCEPT ALL if the others are. */
  public Rows match(Rows left, Rows right, int columns, boolean keepMatched) {
    return () -> {
      Multiset<@Nullable Object[]> others = TreeMultiset.create(SortKey.byFirst(columns));
      others.addAll(right.get());
      List<@Nullable Object[]> kept = new ArrayList<>();
      for (@Nullable Object[] row : left.get()) {
        budget.step();
        if (others.remove(row) == keepMatched) {
          kept.add(row);
        }
      }
      return kept;
    };
  }
}
