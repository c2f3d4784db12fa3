package io.cubeline.expressions;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.definition.CubeDefinition;
import io.cubeline.core.error.Spelling;
import io.cubeline.core.model.CubeModel;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Resolves a cube's join keys, and puts each join after those that it depends on. */
final class JoinBinder {
  private record Pending(
      CubeDefinition.Join written, Scope.Table table, List<Term> from, List<Term> to) {
    boolean needsOnly(Set<String> aliases) {
      return from.stream()
          .flatMap(term -> term.find(Term.Column.class))
          .allMatch(column -> aliases.contains(column.alias()));
    }
  }

  private JoinBinder() {}

  /** Binds the joins, each to the lookup at its position, and tells the identities of them. */
  static List<CubeModel.Join> bind(
      List<CubeDefinition.Join> joins,
      List<Scope.Table> lookups,
      String factAlias,
      Scope scope,
      Identities identities) {
    List<Pending> pending = new ArrayList<>();
    for (int i = 0; i < joins.size(); i++) {
      pending.add(resolve(joins.get(i), lookups.get(i), scope));
    }
    Set<String> joined = new HashSet<>(Set.of(factAlias));
    List<CubeModel.Join> ordered = new ArrayList<>();
    while (!pending.isEmpty()) {
      Pending next =
          pending.stream()
              .filter(join -> join.needsOnly(joined))
              .findFirst()
              .orElseThrow(() -> circle(pending));
      pending.remove(next);
      joined.add(next.table().alias());
      ordered.add(finish(next, ordered, identities));
    }
    return ordered;
  }

  private static RuntimeException circle(List<Pending> stuck) {
    return stuck
        .get(0)
        .written()
        .alias()
        .error(
            lenientFormat(
                "The keys of %s lead round in a circle, and never to the fact table."
                    + " Each key is written {column_of_the_fact_or_another_lookup:"
                    + " column_of_this_lookup}.",
                stuck.stream()
                    .map(join -> "'" + join.table().alias() + "'")
                    .collect(joining(", "))));
  }

  private static Pending resolve(CubeDefinition.Join join, Scope.Table table, Scope scope) {
    if (join.keys().isEmpty()) {
      throw join.alias().error("The join has no keys. Add some, as in keys: {video_id: id}.");
    }
    List<Term> from = new ArrayList<>();
    List<Term> to = new ArrayList<>();
    for (CubeDefinition.Key key : join.keys()) {
      Term left = scope.column(key.from());
      Term right = target(key, table);
      if (Types.common(left.type(), right.type()).isEmpty()) {
        throw key.from()
            .error(
                lenientFormat(
                    "The key '%s' is of type %s, but '%s.%s' is of type %s. Declare one"
                        + " type for both, or join on a computed column that casts it.",
                    key.from(), left.type(), table.alias(), key.to(), right.type()));
      }
      from.add(left);
      to.add(right);
    }
    return new Pending(join, table, from, to);
  }

  private static Term target(CubeDefinition.Key key, Scope.Table table) {
    String name = key.to().text();
    String prefix = table.alias() + ".";
    String bare =
        name.regionMatches(true, 0, prefix, 0, prefix.length())
            ? name.substring(prefix.length())
            : name;
    return table
        .column(name)
        .or(() -> table.column(bare))
        .orElseThrow(
            () ->
                key.to()
                    .error(
                        lenientFormat(
                            "There is no column '%s' in the table '%s'.%s",
                            name,
                            table.schema().name(),
                            Spelling.hint(bare, table.columnNames()))));
  }

  private static CubeModel.Join finish(
      Pending join, List<CubeModel.Join> earlier, Identities identities) {
    Scope.Table table = join.table();
    String path = identities.pathOf(table.schema(), join.written().type(), join.from(), join.to());
    for (CubeModel.Join other : earlier) {
      if (other.identity().equals(path)) {
        throw join.written()
            .alias()
            .error(
                lenientFormat(
                    "'%s' joins the same table on the same keys as '%s'. Remove one of them.",
                    table.alias(), other.alias()));
      }
    }
    identities.add(table.alias(), path);
    List<CubeModel.Key> keys = new ArrayList<>();
    for (int i = 0; i < join.from().size(); i++) {
      keys.add(
          new CubeModel.Key(
              identities.expression(join.from().get(i)), identities.expression(join.to().get(i))));
    }
    return new CubeModel.Join(table.alias(), table.schema(), join.written().type(), keys, path);
  }
}
