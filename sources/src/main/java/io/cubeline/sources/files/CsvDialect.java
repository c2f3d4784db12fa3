package io.cubeline.sources.files;

/**
 * How one CSV file is written.
 *
 * @param firstLine the line of its header, or of its first row if it has none
 * @param padded whether it has spaces around its delimiters, which are no part of the values
 * @param untidy whether it is known that DuckDB must not read the file itself
 */
record CsvDialect(String delimiter, long firstLine, boolean padded, boolean untidy) {
  CsvDialect asUntidy() {
    return new CsvDialect(delimiter, firstLine, padded, true);
  }
}
