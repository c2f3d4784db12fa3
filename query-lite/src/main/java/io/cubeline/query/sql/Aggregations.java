package io.cubeline.query.sql;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.query.exec.Aggregate;
import io.cubeline.query.exec.GroupBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One of Calcite's Aggregate nodes, typed.
 *
 * @param outputs the node's columns, over the rows of the {@link GroupBy}
 */
record Aggregations(GroupBy groupBy, List<Term> outputs) {
  static Aggregations of(org.apache.calcite.rel.core.Aggregate node, List<Term> inputs) {
    List<Integer> grouped = node.getGroupSet().asList();
    List<Term> keys = grouped.stream().map(inputs::get).toList();
    List<List<Integer>> sets =
        node.getGroupSets().stream()
            .map(set -> set.asList().stream().map(grouped::indexOf).toList())
            .toList();
    long stored =
        node.getAggCallList().stream()
            .filter(call -> call.getAggregation() instanceof Opaque.Aggregating)
            .count();
    Term setNumber = new Term.Field(keys.size() + (int) stored, DataType.INT);
    List<Aggregate> aggregates = new ArrayList<>();
    List<Term> outputs = new ArrayList<>(Relation.fieldsOf(keys));
    for (AggregateCall call : node.getAggCallList()) {
      if (call.getAggregation() instanceof Opaque.Aggregating function) {
        Aggregate aggregate = aggregate(function, call, inputs);
        outputs.add(new Term.Field(keys.size() + aggregates.size(), aggregate.type()));
        aggregates.add(aggregate);
      } else {
        outputs.add(grouping(call.getArgList(), node.getGroupSets(), setNumber));
      }
    }
    return new Aggregations(new GroupBy(keys, sets, aggregates), outputs);
  }

  private static Aggregate aggregate(
      Opaque.Aggregating function, AggregateCall call, List<Term> inputs) {
    try {
      Aggregate aggregate =
          Aggregate.of(
              Aggregate.Function.valueOf(function.getName().toUpperCase(Locale.ROOT)),
              call.isDistinct(),
              inputs.get(call.getArgList().get(0)));
      if (!call.hasFilter()) {
        return aggregate;
      }
      // Calcite puts IS TRUE around the condition, which a CASE does not need.
      Term filter = inputs.get(call.filterArg);
      boolean isTrue =
          filter.is(Op.COALESCE)
              && filter.arguments().size() == 2
              && filter.arguments().get(1).equals(Terms.FALSE);
      Term condition = isTrue ? filter.arguments().get(0) : filter;
      return aggregate.over(
          Functions.apply("if", condition, aggregate.argument(), new Term.Null()));
    } catch (ExpressionException e) {
      throw function.placed(e);
    }
  }

  /** GROUPING has a bit for each of its arguments, which is set where a row's set leaves it out. */
  private static Term grouping(List<Integer> columns, List<ImmutableBitSet> sets, Term setNumber) {
    List<Term> choice = new ArrayList<>();
    for (int number = 0; number < sets.size(); number++) {
      long bits = 0;
      for (int column : columns) {
        bits = 2 * bits + (sets.get(number).get(column) ? 0 : 1);
      }
      choice.add(Functions.apply("=", setNumber, Terms.integer(number)));
      choice.add(new Term.Literal(bits, DataType.BIGINT));
    }
    choice.add(new Term.Null());
    return Functions.apply("case", choice);
  }
}
