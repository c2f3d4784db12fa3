package io.cubeline.core.segment;

/**
 * What a day's source rows were, to tell later whether they have changed.
 *
 * @param method how the hash was taken; only hashes of one method can be compared
 * @param rows the fact table's rows, before the cube's joins and filter
 * @param hash independent of the rows' order and of how they are spread over files
 */
public record Fingerprint(String method, long rows, long hash) {}
