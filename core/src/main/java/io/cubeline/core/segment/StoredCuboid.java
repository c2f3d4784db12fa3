package io.cubeline.core.segment;

/**
 * A cuboid's size in a segment.
 *
 * @param shards how many sorted runs it is spread over, by the hash of the key
 * @param bytes of its keys and scalar measures
 * @param setBytes of its id sets, which only a distinct count reads
 */
public record StoredCuboid(long id, int shards, long rows, long bytes, long setBytes) {}
