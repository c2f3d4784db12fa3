package io.cubeline.steps.cuboid;

import io.cubeline.core.segment.ShardId;
import io.cubeline.core.storage.StoredFile;

/**
 * One shard of a cuboid, as a stretch of a reducer's file.
 *
 * @param bytes of its keys and scalar measures
 * @param setBytes of its id sets
 */
public record Section(
    ShardId shard,
    StoredFile file,
    long offset,
    long length,
    long rows,
    long bytes,
    long setBytes) {}
