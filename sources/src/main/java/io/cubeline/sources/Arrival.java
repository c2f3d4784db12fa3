package io.cubeline.sources;

import java.time.Instant;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Something that holds a day's data: a partition of a Hive table, or a file.
 *
 * @param partition as users know it. Arrivals of one name count as one partition.
 * @param folder where its files lie, and a marker would; null if there is none, as for a view
 * @param changed when a file of it was last written
 */
public record Arrival(String partition, @Nullable Path folder, Instant changed) {}
