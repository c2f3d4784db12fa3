package io.cubeline.sources.files;

/**
 * How one CSV file is written.
 *
 * @param firstLine the line of its header, or of its first row if it has none
 * @param padded whether it has spaces around its delimiters, which are no part of the values
 */
record CsvDialect(String delimiter, long firstLine, boolean padded) {}
