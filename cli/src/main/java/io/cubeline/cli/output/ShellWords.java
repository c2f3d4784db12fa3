package io.cubeline.cli.output;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Writes a command so that it can be pasted into a POSIX shell. */
public final class ShellWords {
  private ShellWords() {}

  public static String join(List<String> words) {
    return words.stream().map(ShellWords::quote).collect(joining(" "));
  }

  private static String quote(String word) {
    if (word.matches("[\\w./:,+@-]+")) {
      return word;
    }
    // SQL is full of single quotes, and reads better inside double ones where that is safe.
    if (word.chars().noneMatch(c -> "\"$`\\!".indexOf(c) >= 0)) {
      return '"' + word + '"';
    }
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
