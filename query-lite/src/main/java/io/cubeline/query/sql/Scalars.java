package io.cubeline.query.sql;

import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Types Calcite's row expressions as terms. A subquery is run at once and becomes its values, so
 * that they prune like any constants.
 */
record Scalars(Planner planner, List<Term> inputs) {
  Term term(RexNode node) throws IOException {
    if (node instanceof RexInputRef column) {
      return inputs.get(column.getIndex());
    }
    if (node instanceof RexSubQuery subquery) {
      return subquery(subquery);
    }
    if (node instanceof RexLiteral literal) {
      return literal(literal);
    }
    if (!(node instanceof RexCall call)) {
      throw new ExpressionException(
          "A subquery cannot use the columns of the query around it. Join the two instead.");
    }
    if (call.getOperator() instanceof Opaque.Constant constant) {
      return constant.term();
    }
    List<Term> arguments = terms(call.getOperands());
    if (call.getKind() == SqlKind.CAST) {
      return arguments.get(0);
    }
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    try {
      return name.equals(Opaque.CONDITION)
          ? Terms.condition(arguments.get(0))
          : Functions.apply(name, arguments);
    } catch (ExpressionException e) {
      throw call.getOperator() instanceof Opaque.Scalar scalar ? scalar.placed(e) : e;
    }
  }

  List<Term> terms(List<RexNode> nodes) throws IOException {
    List<Term> terms = new ArrayList<>();
    for (RexNode node : nodes) {
      terms.add(term(node));
    }
    return terms;
  }

  /** One that Calcite itself has put in: the query's own are opaque. */
  private static Term literal(RexLiteral literal) {
    if (literal.isNull()) {
      return new Term.Null();
    }
    return literal.getTypeName() == SqlTypeName.BOOLEAN
        ? new Term.Literal(literal.isAlwaysTrue(), DataType.BOOLEAN)
        : Terms.integer(RexLiteral.longValue(literal));
  }

  private Term subquery(RexSubQuery subquery) throws IOException {
    Relation relation = planner.relation(subquery.rel);
    if (subquery.getKind() == SqlKind.EXISTS) {
      boolean exists = !planner.distinct(relation, List.of()).rows().get().isEmpty();
      return exists ? Terms.TRUE : Terms.FALSE;
    }
    DataType type = relation.columns().get(0).type();
    if (subquery.getKind() == SqlKind.SCALAR_QUERY) {
      List<@Nullable Object[]> rows = Planner.computed(relation).rows().get();
      if (rows.size() > 1) {
        throw new ExpressionException(
            "A subquery that stands for one value gave "
                + rows.size()
                + " rows. Aggregate it, or use IN.");
      }
      return new Term.Literal(rows.isEmpty() ? null : rows.get(0)[0], type);
    }
    List<Term> arguments = terms(subquery.getOperands());
    for (@Nullable Object[] row : planner.distinct(relation, relation.columns()).rows().get()) {
      arguments.add(new Term.Literal(row[0], type));
    }
    return arguments.size() == 1 ? Terms.FALSE : Functions.apply("in", arguments);
  }
}
