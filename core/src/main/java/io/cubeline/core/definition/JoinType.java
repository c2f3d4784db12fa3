package io.cubeline.core.definition;

/** What becomes of a fact row that matches no row of the lookup. */
public enum JoinType {
  /** It is kept, with NULL in the lookup's columns. */
  LEFT,
  /** It is dropped. */
  INNER
}
