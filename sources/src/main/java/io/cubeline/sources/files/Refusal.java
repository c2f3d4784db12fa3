package io.cubeline.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value at which a statement of ours stopped. It travels in DuckDB's error message.
 *
 * @param file a position among the files that the statement read
 * @param item a position among its columns or its joins
 */
record Refusal(Kind kind, int file, int item, String value) {
  private static final Pattern MESSAGE =
      Pattern.compile("Error: cubeline ([A-Z_]+) (\\d+) (\\d+) (\\p{XDigit}*)");

  /** What is wrong with the value. */
  enum Kind {
    NOT_OF_TYPE,
    NOT_A_DAY,
    MATCHED_TWICE
  }

  /** SQL that stops the statement. The file and the value are SQL too. */
  static String raise(Kind kind, String file, int item, String value) {
    return ("error('cubeline " + kind + " ' || " + file + " || ' " + item + " '")
        + (" || hex(CAST(" + value + " AS VARCHAR)))");
  }

  static Optional<Refusal> in(DuckDb.Failure failure) {
    Matcher parts = MESSAGE.matcher(failure.text());
    if (!parts.find()) {
      return Optional.empty();
    }
    return Optional.of(
        new Refusal(
            Kind.valueOf(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)),
            new String(HexFormat.of().parseHex(parts.group(4)), UTF_8)));
  }
}
