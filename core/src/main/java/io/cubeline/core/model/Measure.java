package io.cubeline.core.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * An aggregate that a cube stores.
 *
 * @param text as written in the cube file
 * @param argument null for {@code count(*)} alone
 * @param sharedDictionary the name, in lower case, of the global dictionary that it shares with
 *     other cubes; null if it has its own or needs none
 */
public record Measure(
    String text,
    Function function,
    @Nullable Expression argument,
    @Nullable String sharedDictionary) {
  public Measure {
    checkArgument(argument != null || function == Function.COUNT, "%s has no argument", text);
  }

  /** An aggregate function. */
  public enum Function {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG,
    COUNT_DISTINCT
  }

  /** Whether its values need ids from a global dictionary before they can go into a bitmap. */
  public boolean needsGlobalDictionary() {
    return function == Function.COUNT_DISTINCT
        && !requireNonNull(argument).type().isIntegerOfUpTo32Bits();
  }
}
