package io.cubeline.query.route;

import static java.util.stream.Collectors.toSet;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.expressions.term.Functions;
import io.cubeline.expressions.term.Op;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.query.cubes.Definition;
import io.cubeline.query.scan.ValueSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The ON of one of a cube's joins, and whether a query's conditions say the same. */
final class JoinClause {
  private final List<Term> equalities = new ArrayList<>();
  private final List<Term> conditions;
  private final Set<String> equalityKeys = new HashSet<>();

  /** The lookup's key columns, each with the term that has its value wherever the keys match. */
  private final Map<Term, Term> otherSides = new HashMap<>();

  JoinClause(Definition definition, CubeModel.Join join) {
    for (CubeModel.Key key : join.keys()) {
      Term from = definition.term(key.from());
      Term to = definition.term(key.to());
      Term equality = Functions.apply("=", from, to);
      equalities.add(equality);
      equalityKeys.add(keyOf(equality));
      if (from.type().equals(to.type())) {
        otherSides.put(to, from);
      }
    }
    Expression condition = join.condition();
    this.conditions = condition == null ? List.of() : definition.term(condition).split(Op.AND);
  }

  /** The equalities of its keys, and then the parts of its condition. */
  List<Term> parts() {
    return Stream.concat(equalities.stream(), conditions.stream()).toList();
  }

  Term condition() {
    return Terms.and(conditions);
  }

  /** Whether every pair of rows that meets all of these is one that the cube joined. */
  boolean followsFrom(List<Term> written) {
    return written.stream().map(JoinClause::keyOf).collect(toSet()).containsAll(equalityKeys)
        && conditions.stream().allMatch(part -> implies(written, part));
  }

  /**
   * Whether every pair of rows that the cube joined meets a condition.
   *
   * @param given what else is known of the rows
   */
  boolean ensures(Term condition, List<Term> given) {
    if (condition.is(Op.EQUAL) && equalityKeys.contains(keyOf(condition))) {
      return true;
    }
    List<Term> known = Stream.concat(conditions.stream(), given.stream()).toList();
    return !known.isEmpty() && implies(known, condition);
  }

  private boolean implies(List<Term> premises, Term conclusion) {
    return Conditions.implies(plain(Terms.and(premises)), plain(conclusion));
  }

  /** One spelling for conditions that are alike wherever the keys match. */
  private Term plain(Term condition) {
    return unwidened(
        condition.replace(part -> part instanceof Term.Column ? otherSides.get(part) : null));
  }

  private static String keyOf(Term condition) {
    return Conditions.key(unwidened(condition));
  }

  /** Without the casts that widen the sides of a comparison, and so cannot change its outcome. */
  private static Term unwidened(Term condition) {
    return condition.replace(
        part ->
            part instanceof Term.Call call
                    && (call.is(Op.EQUAL) || call.is(Op.LESS) || call.is(Op.LESS_OR_EQUAL))
                ? new Term.Call(
                    call.op(),
                    call.arguments().stream().map(ValueSet::unwidened).toList(),
                    call.type())
                : null);
  }
}
