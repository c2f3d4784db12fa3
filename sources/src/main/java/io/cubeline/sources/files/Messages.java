package io.cubeline.sources.files;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts values from files into messages. */
final class Messages {
  private static final int LONGEST_VALUE = 120;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Messages() {}

  /** Shortened, and with nothing that a terminal would obey. */
  static String quote(String value) {
    String shown = value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "…" : value;
    return "'"
        + CONTROL.matcher(shown).replaceAll(c -> Matcher.quoteReplacement(escape(c.group())))
        + "'";
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String escape(String control) {
    return switch (control) {
      case "\t" -> "\\t";
      case "\n" -> "\\n";
      case "\r" -> "\\r";
      default -> String.format(Locale.ROOT, "\\u%04x", (int) control.charAt(0));
    };
  }
}
