package io.cubeline.expressions.term;

import java.util.stream.IntStream;

/** A pattern of LIKE. Matching takes at most the text's length times the pattern's. */
public final class LikePattern {
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;

  private final int[] pattern;

  /** Reads a pattern in which a backslash is the escape. */
  public LikePattern(String pattern) {
    this(pattern, '\\');
  }

  private LikePattern(String text, int escape) {
    int[] written = text.codePoints().toArray();
    IntStream.Builder read = IntStream.builder();
    int next = 0;
    while (next < written.length) {
      int c = written[next++];
      if (c == escape && next < written.length && isSpecial(written[next], escape)) {
        read.add(written[next++]);
      } else {
        read.add(c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c);
      }
    }
    this.pattern = read.build().toArray();
  }

  private static boolean isSpecial(int c, int escape) {
    return c == '%' || c == '_' || c == escape;
  }

  /** The same pattern with a backslash as its escape, and none that escapes nothing. */
  static String normalize(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) != 1) {
      throw new ExpressionException("ESCAPE takes one character, not '" + escape + "'.");
    }
    StringBuilder text = new StringBuilder();
    for (int c : new LikePattern(pattern, escape.codePointAt(0)).pattern) {
      text.append(isSpecial(c, '\\') ? "\\" : "");
      text.appendCodePoint(c == ANY_RUN ? '%' : c == ANY_ONE ? '_' : c);
    }
    return text.toString();
  }

  /** What every match starts with. */
  public String prefix() {
    return new String(pattern, 0, (int) IntStream.of(pattern).takeWhile(c -> c >= 0).count());
  }

  public boolean matches(String text) {
    int at = 0;
    int next = 0;
    int afterRun = -1;
    int runEnd = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (next < pattern.length && pattern[next] == ANY_RUN) {
        afterRun = ++next;
        runEnd = at;
      } else if (next < pattern.length && (pattern[next] == c || pattern[next] == ANY_ONE)) {
        next++;
        at += Character.charCount(c);
      } else if (afterRun >= 0) {
        runEnd = text.offsetByCodePoints(runEnd, 1);
        at = runEnd;
        next = afterRun;
      } else {
        return false;
      }
    }
    while (next < pattern.length && pattern[next] == ANY_RUN) {
      next++;
    }
    return next == pattern.length;
  }
}
