package io.cubeline.core.key;

import static com.google.common.base.Preconditions.checkArgument;

/** Keys from one to another, both included. */
public record KeyRange(Key from, Key to) {
  public KeyRange {
    checkArgument(from.compareTo(to) <= 0, "the range from %s to %s is empty", from, to);
  }
}
