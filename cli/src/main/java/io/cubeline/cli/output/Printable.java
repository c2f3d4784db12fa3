package io.cubeline.cli.output;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps users' text from steering a terminal. Control characters, and those that reverse the
 * direction of writing, are spelled as JSON spells them.
 */
public final class Printable {
  private static final String STEERING = "\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}";
  private static final Pattern IN_LINE = Pattern.compile("[" + STEERING + "]");
  private static final Pattern IN_LINES = Pattern.compile("[" + STEERING + "&&[^\\n\\t]]");

  private Printable() {}

  /** Text that stays on one line. */
  public static String line(String text) {
    return escape(IN_LINE, text);
  }

  /** Text that keeps its line breaks and tabs. */
  public static String lines(String text) {
    return escape(IN_LINES, text);
  }

  private static String escape(Pattern unsafe, String text) {
    return unsafe
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(spelling(match.group().charAt(0))));
  }

  private static String spelling(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(character);
    };
  }
}
