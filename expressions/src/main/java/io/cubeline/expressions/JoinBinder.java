package io.cubeline.expressions;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.definition.CubeDefinition;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.Spelling;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.type.DataType;
import io.cubeline.expressions.term.Term;
import io.cubeline.expressions.term.Terms;
import io.cubeline.expressions.term.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a cube's joins, and puts each after those that it depends on. */
final class JoinBinder {
  private record Pending(
      CubeDefinition.Join written,
      Scope.Table table,
      List<Term> from,
      List<Term> to,
      @Nullable Term condition) {
    boolean needsOnly(Set<String> aliases) {
      Stream<Term.Column> ofKeys = from.stream().flatMap(term -> term.find(Term.Column.class));
      Stream<Term.Column> ofCondition =
          Stream.ofNullable(condition)
              .flatMap(term -> term.find(Term.Column.class))
              .filter(column -> !column.alias().equals(table.alias()));
      return Stream.concat(ofKeys, ofCondition)
          .allMatch(column -> aliases.contains(column.alias()));
    }
  }

  private JoinBinder() {}

  /** Binds the joins, each to the lookup at its position, and tells the identities of them. */
  static List<CubeModel.Join> bind(
      List<CubeDefinition.Join> joins,
      List<Scope.Table> lookups,
      String factAlias,
      CubeModel.@Nullable Partition partition,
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
      ordered.add(finish(next, ordered, partition, identities));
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
                "The keys and conditions of %s lead round in a circle, and never to the fact table."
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
    Written condition = join.condition();
    return new Pending(
        join,
        table,
        from,
        to,
        condition == null
            ? null
            : Scope.placed(condition, () -> Terms.condition(scope.expression(condition))));
  }

  private static Term target(CubeDefinition.Key key, Scope.Table table) {
    String name = key.to().text();
    String prefix = table.alias() + ".";
    String bare =
        name.regionMatches(true, 0, prefix, 0, prefix.length())
            ? name.substring(prefix.length())
            : name;
    Optional<String> unusable = table.schema().whyUnusable(bare);
    if (unusable.isPresent()) {
      throw key.to().error(unusable.get());
    }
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
      Pending join,
      List<CubeModel.Join> earlier,
      CubeModel.@Nullable Partition partition,
      Identities identities) {
    Term condition = join.condition();
    Scope.Table table = join.table();
    String path =
        identities.pathOf(table, join.written().type(), join.from(), join.to(), condition);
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
    return new CubeModel.Join(
        table.alias(),
        table.schema(),
        join.written().type(),
        keys,
        condition == null ? null : identities.expression(condition),
        day(join, keys, earlier, partition),
        path);
  }

  /** The lookup's column that equals the partition, if only by way of another daily lookup's. */
  private static CubeModel.@Nullable Partition day(
      Pending join,
      List<CubeModel.Key> keys,
      List<CubeModel.Join> earlier,
      CubeModel.@Nullable Partition partition) {
    Boolean daily = join.written().daily();
    if (Boolean.FALSE.equals(daily)) {
      return null;
    }
    List<CubeModel.Partition> days =
        Stream.concat(
                Stream.ofNullable(partition),
                earlier.stream().flatMap(other -> Stream.ofNullable(other.day())))
            .toList();
    for (int i = 0; i < keys.size(); i++) {
      CubeModel.Key key = keys.get(i);
      DataType type = key.to().type();
      boolean spellsDays = Types.isTime(type) || type.isText() || type.isInteger();
      for (CubeModel.Partition day : days) {
        if (spellsDays && day.expression().identity().equals(key.from().identity())) {
          return new CubeModel.Partition(
              ((Term.Column) join.to().get(i)).name(), key.to(), day.format());
        }
      }
    }
    if (daily != null) {
      throw join.written()
          .alias()
          .error(
              "A daily lookup needs a key from the cube's partition to a date, timestamp, text or"
                  + " integer, as in keys: {user_id: id, dt: dt}. Add one, or remove 'daily'.");
    }
    return null;
  }
}
