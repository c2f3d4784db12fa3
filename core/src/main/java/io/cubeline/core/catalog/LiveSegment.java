package io.cubeline.core.catalog;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.time.DayRange;

/**
 * A segment that queries read. Its details are a {@link Segment}, read on demand.
 *
 * @param id that of the build that made it
 * @param days {@link DayRange#ALL} for a cube without a partition
 * @param definition the key of its {@link CubeModel} in the catalog
 * @param details the path of its {@link Segment}, relative to the warehouse
 * @param sourceRows the flat table's rows
 * @param cuboidRows summed over all cuboids
 * @param bytes of its HFiles, dictionaries and snapshots
 */
public record LiveSegment(
    String id,
    DayRange days,
    String definition,
    String details,
    long sourceRows,
    long cuboidRows,
    long bytes) {}
