package io.cubeline.expressions.term;

import static java.util.Map.entry;

import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern of {@code date_format}: the part of Java's that {@code strftime} can say too. */
public record DatePattern(String text) {
  private static final Pattern PART =
      Pattern.compile("(([A-Za-z])\\2*+)|'([^']++)'|([^A-Za-z'\\[\\]{}#])|.", Pattern.DOTALL);

  private static final Map<String, String> FIELDS =
      Map.ofEntries(
          entry("yyyy", "%Y"),
          entry("yy", "%y"),
          entry("MMMM", "%B"),
          entry("MMM", "%b"),
          entry("MM", "%m"),
          entry("M", "%-m"),
          entry("dd", "%d"),
          entry("d", "%-d"),
          entry("EEEE", "%A"),
          entry("EEE", "%a"),
          entry("HH", "%H"),
          entry("H", "%-H"),
          entry("mm", "%M"),
          entry("ss", "%S"),
          entry("SSS", "%g"));

  public DatePattern {
    if (translate(text).isEmpty() || text.contains("''")) {
      throw unknown(text, text);
    }
  }

  public String strftime() {
    return translate(text);
  }

  DateTimeFormatter formatter() {
    return DateTimeFormatter.ofPattern(text, Locale.US);
  }

  private static String translate(String text) {
    StringBuilder format = new StringBuilder();
    for (Matcher part = PART.matcher(text); part.find(); ) {
      String literal = part.group(3) != null ? part.group(3) : part.group(4);
      String translated = literal != null ? literal.replace("%", "%%") : FIELDS.get(part.group());
      if (translated == null) {
        throw unknown(part.group(), text);
      }
      format.append(translated);
    }
    return format.toString();
  }

  private static ExpressionException unknown(String part, String text) {
    return new ExpressionException(
        "The date pattern '"
            + text
            + "' cannot have '"
            + part
            + "'. Its fields are "
            + String.join(", ", new TreeSet<>(FIELDS.keySet()))
            + ".");
  }
}
