package io.cubeline.query.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.ExpressionException;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.query.QueryResult;
import io.cubeline.query.cubes.SourceTable;
import io.cubeline.query.exec.Budget;
import io.cubeline.query.exec.GroupBy;
import io.cubeline.query.exec.Operators;
import io.cubeline.query.exec.Rows;
import io.cubeline.query.exec.SortKey;
import io.cubeline.query.route.Router;
import io.cubeline.query.route.SourceRows;
import io.cubeline.query.sql.Relation.Computed;
import io.cubeline.query.sql.Relation.Described;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Turns Calcite's algebra into a plan. Scans, joins, filters and projections of source tables are
 * gathered up to the first aggregation above them, which goes to a cube. All above that runs on the
 * cube's answer.
 */
public final class Planner {
  private final Router router;
  private final Budget budget;
  private final Operators operators;
  private int scans;

  /** A query that is routed, and ready to run. */
  public record Plan(List<QueryResult.Column> columns, Rows rows) {}

  public Planner(Router router, Budget budget) {
    this.router = router;
    this.budget = budget;
    this.operators = new Operators(budget);
  }

  public Plan plan(Algebra algebra) throws IOException {
    Computed relation = computed(relation(algebra.root().rel));
    List<String> names = algebra.root().validatedRowType.getFieldNames();
    List<Term> shown = new ArrayList<>();
    List<QueryResult.Column> columns = new ArrayList<>();
    for (Map.Entry<Integer, String> field : algebra.root().fields) {
      Term term = relation.columns().get(field.getKey());
      shown.add(term);
      columns.add(new QueryResult.Column(names.get(columns.size()), term.type()));
    }
    return new Plan(columns, operators.project(relation.rows(), shown));
  }

  Relation relation(RelNode node) throws IOException {
    if (node instanceof TableScan scan) {
      return scan(scan.getTable().unwrapOrThrow(Algebra.Table.class).source());
    } else if (node instanceof Project project) {
      Relation input = relation(project.getInput());
      return project(input, new Scalars(this, input.columns()).terms(project.getProjects()));
    } else if (node instanceof Filter filter) {
      return filter(filter);
    } else if (node instanceof Join join) {
      return join(join, List.of(join.getCondition()));
    } else if (node instanceof Aggregate aggregate) {
      Relation input = relation(aggregate.getInput());
      Aggregations typed = Aggregations.of(aggregate, input.columns());
      return Computed.holding(
          typed.outputs(), operators.project(aggregate(input, typed.groupBy()), typed.outputs()));
    } else if (node instanceof Sort sort) {
      return sort(sort);
    } else if (node instanceof SetOp combination) {
      return combine(combination);
    } else if (node instanceof Values values) {
      return values(values);
    }
    throw new ExpressionException(
        "A subquery cannot use the columns of the query around it. Join the two instead.");
  }

  static Computed computed(Relation relation) {
    if (relation instanceof Computed computed) {
      return computed;
    }
    throw new CubelineException(
        ErrorCode.NO_CUBE,
        ((Described) relation)
            .source().tables().stream()
                .map(table -> "'" + table.source().name() + "'")
                .distinct()
                .collect(
                    joining(
                        " and ",
                        "The query asks for single rows of ",
                        ", but a cube holds only aggregates. Use GROUP BY, DISTINCT or"
                            + " an aggregate"
                            + " such as count(*).")));
  }

  private Relation scan(SourceTable table) {
    String alias = "#" + scans++;
    return new Described(
        table.columns().stream()
            .<Term>map(column -> new Term.Column(alias, column.name(), column.type()))
            .toList(),
        new SourceRows(List.of(new SourceRows.Table(alias, table, null)), List.of()));
  }

  private Relation project(Relation input, List<Term> terms) {
    return input instanceof Described described
        ? new Described(terms, described.source())
        : Computed.holding(terms, operators.project(computed(input).rows(), terms));
  }

  private Relation filter(Filter filter) throws IOException {
    if (filter.getInput() instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      return join(join, List.of(join.getCondition(), filter.getCondition()));
    }
    Relation input = relation(filter.getInput());
    Term condition = new Scalars(this, input.columns()).term(filter.getCondition());
    if (input instanceof Described described) {
      SourceRows source = described.source();
      return new Described(
          input.columns(),
          new SourceRows(
              source.tables(), Joins.concat(source.conditions(), condition.split(Op.AND))));
    }
    return new Computed(input.columns(), operators.filter(computed(input).rows(), condition));
  }

  private Relation join(Join join, List<RexNode> conditions) throws IOException {
    Joins sides =
        new Joins(relation(join.getLeft()), relation(join.getRight()), join.getJoinType());
    return sides.on(Terms.and(new Scalars(this, sides.columns()).terms(conditions)), budget);
  }

  private Rows aggregate(Relation input, GroupBy groupBy) throws IOException {
    return input instanceof Described described
        ? router.aggregate(described.source(), groupBy)
        : operators.aggregate(computed(input).rows(), groupBy);
  }

  /** The distinct values of some terms. With no terms, one row if the input has any. */
  Computed distinct(Relation input, List<Term> terms) throws IOException {
    List<Term> keys = terms.isEmpty() ? List.of(Terms.TRUE) : terms;
    return Computed.holding(terms, aggregate(input, GroupBy.distinct(keys)));
  }

  private Relation sort(Sort sort) throws IOException {
    Computed input = computed(relation(sort.getInput()));
    List<SortKey> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      boolean descending = key.getDirection().isDescending();
      boolean nullsFirst =
          key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
              ? !descending
              : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
      keys.add(new SortKey(key.getFieldIndex(), descending, nullsFirst));
    }
    return new Computed(
        input.columns(),
        operators.sort(
            input.rows(), keys, count(sort.offset, 0), count(sort.fetch, Long.MAX_VALUE)));
  }

  private static long count(@Nullable RexNode node, long absent) {
    return node == null
        ? absent
        : requireNonNull(((RexLiteral) node).getValueAs(BigDecimal.class))
            .min(BigDecimal.valueOf(Long.MAX_VALUE))
            .longValue();
  }

  private Relation combine(SetOp node) throws IOException {
    List<Relation> inputs = new ArrayList<>();
    for (RelNode input : node.getInputs()) {
      inputs.add(relation(input));
    }
    List<Term> columns = new ArrayList<>();
    for (int i = 0; i < node.getRowType().getFieldCount(); i++) {
      int position = i;
      List<Term> terms = inputs.stream().map(input -> input.columns().get(position)).toList();
      boolean untyped = terms.stream().allMatch(Term.Null.class::isInstance);
      columns.add(untyped ? new Term.Null() : new Term.Field(i, Terms.commonType(terms)));
    }
    List<Rows> parts = new ArrayList<>();
    for (Relation input : inputs) {
      List<Term> cast = new ArrayList<>();
      for (Term column : input.columns()) {
        DataType type = columns.get(cast.size()).type();
        cast.add(Terms.cast(column, type));
      }
      parts.add((node.all ? computed(project(input, cast)) : distinct(input, cast)).rows());
    }
    if (node.kind == SqlKind.UNION) {
      Computed all = new Computed(columns, operators.concat(parts));
      return node.all ? all : distinct(all, columns);
    }
    boolean intersect = node.kind == SqlKind.INTERSECT;
    return new Computed(
        columns,
        parts.stream()
            .reduce((left, right) -> operators.match(left, right, columns.size(), intersect))
            .orElseThrow());
  }

  /**
   * The query's own constants are opaque, so these are just the one row of a SELECT without FROM.
   */
  private static Relation values(Values values) {
    int width = values.getRowType().getFieldCount();
    List<@Nullable Object[]> rows = new ArrayList<>();
    values.getTuples().forEach(tuple -> rows.add(new Object[width]));
    return new Computed(Collections.nCopies(width, new Term.Null()), () -> rows);
  }
}
