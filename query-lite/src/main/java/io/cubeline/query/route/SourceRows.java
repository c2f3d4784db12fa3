package io.cubeline.query.route;

import io.cubeline.expressions.term.Term;
import io.cubeline.query.cubes.SourceTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows of source tables, joined and filtered. They are never read: a cube answers an aggregation of
 * them. The terms' columns are qualified by their tables' aliases.
 *
 * @param conditions those of WHERE and of inner joins, of which all must hold
 */
public record SourceRows(List<Table> tables, List<Term> conditions) {
  public SourceRows {
    tables = List.copyOf(tables);
    conditions = List.copyOf(conditions);
  }

  /**
   * One use of a table.
   *
   * @param alias unique in the query, and never one that a cube file gives
   * @param leftJoinedOn the conditions of its left join; null if it is not left-joined
   */
  public record Table(String alias, SourceTable source, @Nullable List<Term> leftJoinedOn) {}
}
