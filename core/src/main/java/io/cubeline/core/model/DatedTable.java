package io.cubeline.core.model;

import org.jspecify.annotations.Nullable;

/**
 * One of a cube's tables, with what gives its rows their days.
 *
 * @param alias qualifies the columns in the partition's expression
 * @param partition null if the table is read whole. Its rows then count as those of the first day
 *     of {@link DayRange#ALL}.
 */
public record DatedTable(
    String alias, TableSchema schema, CubeModel.@Nullable Partition partition) {}
