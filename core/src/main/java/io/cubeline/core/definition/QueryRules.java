package io.cubeline.core.definition;

/**
 * A cube's settings that bear on queries alone, so that changing them needs no rebuild.
 *
 * @param implicitJoins a query may leave out an inner join, even one that dropped rows
 * @param implicitFilter a query need not imply the cube's filter
 * @param refuseMissingDays days that are not built are an error, rather than a warning
 */
public record QueryRules(boolean implicitJoins, boolean implicitFilter, boolean refuseMissingDays) {
  public static final QueryRules DEFAULT = new QueryRules(false, false, false);
}
