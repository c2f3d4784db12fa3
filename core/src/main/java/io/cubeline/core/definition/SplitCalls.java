package io.cubeline.core.definition;

import com.google.common.base.CharMatcher;
import io.cubeline.core.definition.YamlNode.Scalar;
import java.util.ArrayList;
import java.util.List;

/**
 * Mends what YAML does to an unquoted {@code decimal(10,2)} or {@code coalesce(a, b)} inside
 * brackets or braces, where every comma ends an item.
 */
final class SplitCalls {
  private SplitCalls() {}

  /**
   * Joins each run of unquoted items on one line whose parentheses balance only together.
   *
   * @param children a flow list's items, or a flow mapping's keys and values in turn
   * @param lines the file's
   */
  static List<YamlNode> rejoin(List<YamlNode> children, List<String> lines) {
    List<YamlNode> joined = new ArrayList<>();
    int next = 0;
    while (next < children.size()) {
      int end = next;
      int open = 0;
      Place place = children.get(next).place();
      while (end < children.size()
          && children.get(end) instanceof Scalar piece
          && piece.plain()
          && piece.place().line() == place.line()
          && (end == next || open > 0)) {
        open += CharMatcher.is('(').countIn(piece.text());
        open -= CharMatcher.is(')').countIn(piece.text());
        end++;
      }
      if (open != 0 || end - next < 2) {
        end = Math.max(end, next + 1);
        joined.addAll(children.subList(next, end));
      } else {
        joined.add(span(place, (Scalar) children.get(end - 1), lines.get(place.line() - 1)));
        // In a mapping the last piece was taken for a key, and given an empty value.
        if (end < children.size()
            && children.get(end) instanceof Scalar value
            && value.plain()
            && value.text().isEmpty()) {
          end++;
        }
      }
      next = end;
    }
    return joined;
  }

  private static Scalar span(Place start, Scalar last, String line) {
    int from = line.offsetByCodePoints(0, start.column() - 1);
    int lastFrom = line.offsetByCodePoints(0, last.place().column() - 1);
    if (lastFrom < from || !line.startsWith(last.text(), lastFrom)) {
      throw start.error("YAML splits this value at its comma. Put all of it in quotes.");
    }
    return new Scalar(line.substring(from, lastFrom) + last.text(), true, start);
  }
}
