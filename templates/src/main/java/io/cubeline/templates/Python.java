package io.cubeline.templates;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Writes values as Python source. */
final class Python {
  /** Source that Cubeline made, or checked, and that is written as it is. */
  record Code(String text) {}

  private Python() {}

  static String literal(Object value) {
    if (value instanceof Code code) {
      return code.text();
    }
    if (value instanceof Boolean flag) {
      return flag ? "True" : "False";
    }
    if (value instanceof Number) {
      return value.toString();
    }
    if (value instanceof Duration duration) {
      return timedelta(duration.toSeconds());
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Python::literal).collect(joining(", ", "[", "]"));
    }
    return value.toString().codePoints().mapToObj(Python::escaped).collect(joining("", "\"", "\""));
  }

  private static String timedelta(long seconds) {
    if (seconds % 3600 == 0) {
      return "timedelta(hours=" + seconds / 3600 + ")";
    }
    return seconds % 60 == 0
        ? "timedelta(minutes=" + seconds / 60 + ")"
        : "timedelta(seconds=" + seconds + ")";
  }

  /** What a reviewer could not see is escaped too. */
  private static String escaped(int character) {
    return switch (Character.getType(character)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          character > 0xffff
              ? String.format(Locale.ROOT, "\\U%08x", character)
              : String.format(Locale.ROOT, "\\u%04x", character);
      default ->
          (character == '"' || character == '\\' ? "\\" : "") + Character.toString(character);
    };
  }
}
