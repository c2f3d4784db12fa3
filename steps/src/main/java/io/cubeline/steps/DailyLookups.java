package io.cubeline.steps;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.segment.SourceDay;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Source;
import io.cubeline.steps.ready.Wait;
import java.io.IOException;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The days that a cube's daily lookups had when a build read them. */
record DailyLookups(Map<CubeModel.Join, Map<LocalDate, Fingerprint>> days) {
  static DailyLookups read(Source source, CubeModel cube, DayRange range) throws IOException {
    Map<CubeModel.Join, Map<LocalDate, Fingerprint>> days = new LinkedHashMap<>();
    for (CubeModel.Join join : cube.dailyJoins()) {
      days.put(join, source.fingerprints(cube, join.dated(), range));
    }
    return new DailyLookups(days);
  }

  /** The fingerprints of the days that had fact rows, by snapshot. A lookup must have them all. */
  Map<String, Map<LocalDate, Fingerprint>> joinedOn(List<SourceDay> facts) {
    Set<LocalDate> needed = facts.stream().map(SourceDay::day).collect(toSet());
    Map<String, Map<LocalDate, Fingerprint>> joined = new TreeMap<>();
    days.forEach(
        (join, found) -> {
          Wait.requireNone(Wait.forLookup(join, needed, found.keySet()));
          joined.put(join.snapshotName(), new TreeMap<>(Maps.filterKeys(found, needed::contains)));
        });
    return joined;
  }
}
