package io.cubeline.query.sql;

import com.google.common.collect.ImmutableList;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.query.exec.Budget;
import io.cubeline.query.exec.RowJoin;
import io.cubeline.query.route.SourceRows;
import io.cubeline.query.sql.Relation.Computed;
import io.cubeline.query.sql.Relation.Described;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;

/** Joins two steps of a plan: source rows with source rows, or aggregated with aggregated. */
record Joins(Relation left, Relation right, JoinRelType type) {
  /** The columns of the joined rows. */
  List<Term> columns() {
    List<Term> both = concat(left.columns(), right.columns());
    if ((left instanceof Described) != (right instanceof Described)) {
      throw refusal("joins source rows with an aggregated subquery. Aggregate both sides first");
    }
    return left instanceof Described ? both : Relation.fieldsOf(both);
  }

  Relation on(Term condition, Budget budget) {
    if (left instanceof Described one && right instanceof Described other) {
      List<Term> conditions = condition.equals(Terms.TRUE) ? List.of() : condition.split(Op.AND);
      SourceRows rows =
          switch (type) {
            case INNER ->
                new SourceRows(
                    concat(one.source().tables(), other.source().tables()),
                    concat(
                        concat(one.source().conditions(), other.source().conditions()),
                        conditions));
            case LEFT -> leftJoin(one.source(), other, conditions);
            case RIGHT -> leftJoin(other.source(), one, conditions);
            default ->
                throw refusal("has a full join of source tables. Use a left or an inner join");
          };
      return new Described(columns(), rows);
    }
    return new Computed(
        columns(),
        new RowJoin(
            side(left, type.generatesNullsOnRight()),
            side(right, type.generatesNullsOnLeft()),
            condition,
            budget));
  }

  private static RowJoin.Side side(Relation relation, boolean keepsAll) {
    return new RowJoin.Side(Planner.computed(relation).rows(), relation.columns().size(), keepsAll);
  }

  private static SourceRows leftJoin(SourceRows kept, Described lookup, List<Term> on) {
    SourceRows rows = lookup.source();
    // An expression below an outer join would be NULL for a row without a match, whatever it is.
    if (rows.tables().size() > 1
        || !rows.conditions().isEmpty()
        || !lookup.columns().stream().allMatch(Term.Column.class::isInstance)) {
      throw refusal("has an outer join with a subquery of source rows. Join the table itself");
    }
    SourceRows.Table table = rows.tables().get(0);
    return new SourceRows(
        concat(kept.tables(), List.of(new SourceRows.Table(table.alias(), table.source(), on))),
        kept.conditions());
  }

  private static CubelineException refusal(String cause) {
    return new CubelineException(
        ErrorCode.NO_CUBE, "No cube can answer a query that " + cause + ".");
  }

  static <T> List<T> concat(List<T> first, List<T> second) {
    return ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }
}
