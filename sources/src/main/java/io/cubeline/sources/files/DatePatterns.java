package io.cubeline.sources.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns Java's date patterns into the formats of DuckDB's {@code strptime}. */
final class DatePatterns {
  private static final Pattern TOKEN = Pattern.compile("(?s)([A-Za-z])\\1*|''|'((?:[^']|'')*)'|.");

  private DatePatterns() {}

  /**
   * Translates a pattern.
   *
   * @throws IllegalArgumentException with a message for users
   */
  static String toStrptime(String pattern) {
    StringBuilder format = new StringBuilder();
    Matcher token = TOKEN.matcher(pattern);
    while (token.find()) {
      if (token.group(1) != null) {
        format.append(field(token.group(), pattern));
      } else {
        String literal = token.group(2) != null ? token.group(2) : token.group();
        format.append(literal.replace("''", "'").replace("%", "%%"));
      }
    }
    return format.toString();
  }

  /** As {@link #toStrptime}, for a pattern that must tell the day. */
  static String toStrptimeOfDay(String pattern) {
    String format = toStrptime(pattern);
    for (String field : new String[] {"%[Yy]", "%(-?m|b|B)", "%-?d"}) {
      if (!Pattern.compile(field).matcher(format).find()) {
        throw new IllegalArgumentException(
            "The pattern '"
                + pattern
                + "' needs a year (yyyy), a month (MM) and a day (dd), as in dd/MM/yyyy."
                + " Small mm is the minute.");
      }
    }
    return format;
  }

  private static String field(String letters, String pattern) {
    return switch (letters) {
      case "yyyy", "uuuu", "y", "u" -> "%Y";
      case "yy", "uu" -> "%y";
      case "M" -> "%-m";
      case "MM" -> "%m";
      case "MMM" -> "%b";
      case "MMMM" -> "%B";
      case "d" -> "%-d";
      case "dd" -> "%d";
      case "E", "EE", "EEE" -> "%a";
      case "EEEE" -> "%A";
      case "H" -> "%-H";
      case "HH" -> "%H";
      case "h" -> "%-I";
      case "hh" -> "%I";
      case "m" -> "%-M";
      case "mm" -> "%M";
      case "s" -> "%-S";
      case "ss" -> "%S";
      case "SSS" -> "%g";
      case "S", "SS", "SSSS", "SSSSS", "SSSSSS" -> "%f";
      case "a" -> "%p";
      case "X", "XX", "XXX", "x", "xx", "xxx", "Z" -> "%z";
      default ->
          throw new IllegalArgumentException(
              "The pattern '"
                  + pattern
                  + "' cannot have '"
                  + letters
                  + "'. Use yyyy, yy, MM, MMM, dd, EEE, HH, hh, mm, ss, SSS, a and XXX, and put"
                  + " other letters in single quotes.");
    };
  }
}
