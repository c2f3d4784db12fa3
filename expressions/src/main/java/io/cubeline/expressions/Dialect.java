package io.cubeline.expressions;

import io.cubeline.core.model.Expression;
import java.util.Set;

/** Writes one cube's expressions for a source engine. */
public interface Dialect {
  /**
   * Returns SQL that has Hive's meaning and exactly the expression's type, given that the columns
   * have their schemas' types. Columns are qualified by their tables' aliases.
   */
  String write(Expression expression);

  /** The source columns that it reads, from left to right. */
  Set<ColumnRef> columnsOf(Expression expression);
}
