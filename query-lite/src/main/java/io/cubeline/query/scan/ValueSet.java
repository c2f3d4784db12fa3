package io.cubeline.query.scan;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.cubeline.expressions.term.LikePattern;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Types;
import io.cubeline.expressions.term.Values;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;

/**
 * The values of one term, the subject, for which a condition can be true. It serves to prune days
 * and keys, and to tell whether one condition implies another.
 *
 * @param hasNull whether the condition can be true where the subject is NULL
 * @param exact whether the condition is also true for all of these values, whatever else a row has
 */
public record ValueSet(ImmutableRangeSet<Point> ranges, boolean hasNull, boolean exact) {
  private static final ImmutableRangeSet<Point> ALL = ImmutableRangeSet.of(Range.<Point>all());
  private static final ValueSet UNKNOWN = new ValueSet(ALL, true, false);
  private static final ValueSet NONE = new ValueSet(ImmutableRangeSet.of(), false, true);

  /** A value in SQL's order. A date stands for its midnight. */
  public record Point(Object value) implements Comparable<Point> {
    public Point {
      value = value instanceof LocalDate day ? day.atStartOfDay() : value;
    }

    @Override
    public int compareTo(Point other) {
      return Values.compare(value, other.value);
    }
  }

  public static ValueSet of(Term condition, Term subject) {
    Term bare = unwidened(subject);
    return of(condition, term -> unwidened(term).equals(bare));
  }

  /** The term without casts that change neither its values nor how they compare. */
  public static Term unwidened(Term term) {
    if (!term.is(Op.CAST)) {
      return term;
    }
    Term inner = term.arguments().get(0);
    boolean same =
        Types.isLossless(inner.type(), term.type())
            && inner.type().isFloating() == term.type().isFloating();
    return same ? unwidened(inner) : term;
  }

  private static ValueSet of(Term condition, Predicate<Term> isSubject) {
    if (isSubject.test(condition)) {
      return exactly(Range.singleton(new Point(true)));
    }
    if (condition instanceof Term.Literal) {
      return condition.equals(Terms.TRUE) ? new ValueSet(ALL, true, true) : NONE;
    }
    if (!(condition instanceof Term.Call call)) {
      return UNKNOWN;
    }
    List<Term> parts = call.arguments();
    return switch (call.op()) {
      case AND, OR -> connect(call.op(), parts.stream().map(part -> of(part, isSubject)).toList());
      case NOT -> negation(parts.get(0), isSubject);
      case IS_NULL ->
          isSubject.test(parts.get(0)) ? new ValueSet(ImmutableRangeSet.of(), true, true) : UNKNOWN;
      case EQUAL, LESS, LESS_OR_EQUAL -> comparison(call, isSubject);
      case IN -> isSubject.test(parts.get(0)) ? anyOf(parts.subList(1, parts.size())) : UNKNOWN;
      case LIKE -> isSubject.test(parts.get(0)) ? matching(parts.get(1)) : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private static ValueSet exactly(Range<Point> range) {
    return new ValueSet(ImmutableRangeSet.of(range), false, true);
  }

  private static ValueSet connect(Op op, List<ValueSet> parts) {
    boolean all = op == Op.AND;
    RangeSet<Point> ranges = TreeRangeSet.create();
    parts.forEach(part -> ranges.addAll(all ? part.ranges.complement() : part.ranges));
    return new ValueSet(
        ImmutableRangeSet.copyOf(all ? ranges.complement() : ranges),
        all
            ? parts.stream().allMatch(ValueSet::hasNull)
            : parts.stream().anyMatch(ValueSet::hasNull),
        parts.stream().allMatch(ValueSet::exact));
  }

  private static ValueSet negation(Term negated, Predicate<Term> isSubject) {
    ValueSet set = of(negated, isSubject);
    // Where a condition can be NULL for a value, "not true" is more than "false".
    boolean twoValued =
        !negated.is(Op.AND)
            && !negated.is(Op.OR)
            && !negated.is(Op.NOT)
            && negated.find(Term.Literal.class).allMatch(literal -> literal.value() != null);
    return (set.exact && twoValued) ? new ValueSet(set.ranges.complement(), false, true) : UNKNOWN;
  }

  private static ValueSet comparison(Term.Call call, Predicate<Term> isSubject) {
    boolean onLeft = isSubject.test(call.argument(0));
    if (!onLeft && !isSubject.test(call.argument(1))) {
      return UNKNOWN;
    }
    if (!(call.argument(onLeft ? 1 : 0) instanceof Term.Literal constant)) {
      return new ValueSet(ALL, false, false);
    }
    if (constant.value() == null) {
      return NONE;
    }
    Point point = new Point(constant.value());
    return exactly(
        switch (call.op()) {
          case LESS -> onLeft ? Range.lessThan(point) : Range.greaterThan(point);
          case LESS_OR_EQUAL -> onLeft ? Range.atMost(point) : Range.atLeast(point);
          default -> Range.singleton(point);
        });
  }

  private static ValueSet anyOf(List<Term> items) {
    RangeSet<Point> points = TreeRangeSet.create();
    for (Term item : items) {
      if (!(item instanceof Term.Literal constant)) {
        return new ValueSet(ALL, false, false);
      }
      if (constant.value() != null) {
        points.add(Range.singleton(new Point(constant.value())));
      }
    }
    return new ValueSet(ImmutableRangeSet.copyOf(points), false, true);
  }

  private static ValueSet matching(Term pattern) {
    String prefix = new LikePattern(String.valueOf(Terms.constantOf(pattern))).prefix();
    Range<Point> range = Range.atLeast(new Point(prefix));
    if (!prefix.isEmpty()) {
      int last = prefix.codePointBefore(prefix.length());
      if (last < Character.MAX_CODE_POINT) {
        String stem = prefix.substring(0, prefix.length() - Character.charCount(last));
        range = Range.closedOpen(new Point(prefix), new Point(stem + Character.toString(last + 1)));
      }
    }
    return new ValueSet(ImmutableRangeSet.of(range), false, false);
  }

  public boolean encloses(ValueSet other) {
    return (hasNull || !other.hasNull) && ranges.enclosesAll(other.ranges);
  }
}
