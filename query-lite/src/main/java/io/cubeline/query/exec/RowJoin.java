package io.cubeline.query.exec;

import io.cubeline.expressions.term.Evaluator;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A join of rows in memory. Its equalities narrow the pairs that are tried.
 *
 * @param condition over the left's columns followed by the right's
 */
public record RowJoin(Side left, Side right, Term condition, Budget budget) implements Rows {
  /**
   * An input.
   *
   * @param keepsAll whether its rows that match none are kept, as in an outer join
   */
  public record Side(Rows rows, int width, boolean keepsAll) {}

  @Override
  public List<@Nullable Object[]> get() throws IOException {
    List<Term> leftKeys = new ArrayList<>();
    List<Term> rightKeys = new ArrayList<>();
    findKeys(leftKeys, rightKeys);
    Projection leftKey = new Projection(leftKeys);
    Projection rightKey = new Projection(rightKeys);
    Evaluator test = Evaluator.of(condition);
    @Nullable Object[] noLeft = new Object[left.width];
    @Nullable Object[] noRight = new Object[right.width];

    List<@Nullable Object[]> lefts = left.rows.get();
    List<@Nullable Object[]> rights = right.rows.get();
    Map<@Nullable Object[], List<Integer>> index = new TreeMap<>(SortKey.byFirst(leftKeys.size()));
    for (int i = 0; i < rights.size(); i++) {
      index
          .computeIfAbsent(rightKey.of(pair(noLeft, rights.get(i))), any -> new ArrayList<>())
          .add(i);
    }
    List<@Nullable Object[]> joined = new ArrayList<>();
    BitSet matched = new BitSet();
    for (@Nullable Object[] row : lefts) {
      int before = joined.size();
      for (int i : index.getOrDefault(leftKey.of(row), List.of())) {
        budget.step();
        @Nullable Object[] pair = pair(row, rights.get(i));
        if (test.holds(pair)) {
          joined.add(pair);
          matched.set(i);
        }
      }
      if (left.keepsAll && joined.size() == before) {
        joined.add(pair(row, noRight));
      }
      budget.checkHeld(joined.size());
    }
    for (int i = 0; right.keepsAll && i < rights.size(); i++) {
      if (!matched.get(i)) {
        joined.add(pair(noLeft, rights.get(i)));
      }
    }
    return joined;
  }

  private void findKeys(List<Term> leftKeys, List<Term> rightKeys) {
    for (Term part : condition.split(Op.AND)) {
      for (int side = 0; (part.is(Op.EQUAL) || part.is(Op.NOT_DISTINCT)) && side < 2; side++) {
        Term one = part.arguments().get(side);
        Term other = part.arguments().get(1 - side);
        if (one.find(Term.Field.class).allMatch(field -> field.index() < left.width)
            && other.find(Term.Field.class).allMatch(field -> field.index() >= left.width)) {
          leftKeys.add(one);
          rightKeys.add(other);
        }
      }
    }
  }

  private @Nullable Object[] pair(@Nullable Object[] one, @Nullable Object[] other) {
    @Nullable Object[] pair = new Object[left.width + right.width];
    System.arraycopy(one, 0, pair, 0, left.width);
    System.arraycopy(other, 0, pair, left.width, right.width);
    return pair;
  }
}
