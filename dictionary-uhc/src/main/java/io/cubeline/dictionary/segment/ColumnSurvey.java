package io.cubeline.dictionary.segment;

import io.cubeline.core.dictionary.StoredDictionary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What {@link DistinctColumnsJob} found. Each dimension is either small or large.
 *
 * @param small the finished dictionaries, by dimension
 * @param large the columns that are left to {@link LargeDictionaryJob}
 * @param estimatedRows by cuboid id; good for sizing, and no more
 */
public record ColumnSurvey(
    Map<Integer, StoredDictionary> small, List<LargeColumn> large, Map<Long, Long> estimatedRows) {
  public ColumnSurvey {
    small = Collections.unmodifiableMap(new TreeMap<>(small));
    large = List.copyOf(large);
    estimatedRows = Collections.unmodifiableMap(new TreeMap<>(estimatedRows));
  }

  /**
   * A column whose dictionary is built in ranges.
   *
   * @param splitPoints in hexadecimal, the lowest bytes of each range but the first
   */
  public record LargeColumn(int dimension, List<String> splitPoints, long estimatedBytes) {
    public LargeColumn {
      splitPoints = List.copyOf(splitPoints);
    }

    int ranges() {
      return splitPoints.size() + 1;
    }
  }

  static ColumnSurvey unite(List<ColumnSurvey> parts) {
    Map<Integer, StoredDictionary> small = new TreeMap<>();
    List<LargeColumn> large = new ArrayList<>();
    Map<Long, Long> estimatedRows = new TreeMap<>();
    for (ColumnSurvey part : parts) {
      small.putAll(part.small);
      large.addAll(part.large);
      estimatedRows.putAll(part.estimatedRows);
    }
    return new ColumnSurvey(small, large, estimatedRows);
  }
}
