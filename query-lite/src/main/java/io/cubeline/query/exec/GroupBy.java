package io.cubeline.query.exec;

import io.cubeline.expressions.term.Term;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An aggregation. Its rows hold the keys, the aggregates, and last the number of the grouping set.
 *
 * @param sets each grouping set, as positions among the keys
 */
public record GroupBy(List<Term> keys, List<List<Integer>> sets, List<Aggregate> aggregates) {
  public GroupBy {
    keys = List.copyOf(keys);
    sets = List.copyOf(sets);
    aggregates = List.copyOf(aggregates);
  }

  public static GroupBy distinct(List<Term> keys) {
    return new GroupBy(keys, List.of(IntStream.range(0, keys.size()).boxed().toList()), List.of());
  }
}
