package io.cubeline.core.segment;

import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a build read for one day. A cube without a partition has one, under the first day of {@link
 * DayRange#ALL}.
 *
 * @param rows those that went into the cube
 * @param dropped by each inner join's alias, the rows that passed the filter (as far as it can be
 *     told without that join) and that the join dropped; joins that dropped none are left out
 */
public record SourceDay(
    LocalDate day, Fingerprint fingerprint, long rows, Map<String, Long> dropped) {
  public SourceDay {
    dropped = Collections.unmodifiableMap(new TreeMap<>(dropped));
  }
}
