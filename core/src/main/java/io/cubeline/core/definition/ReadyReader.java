package io.cubeline.core.definition;

import io.cubeline.core.definition.Section.Shape;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Reads the {@code ready} key of a cube or a join. */
final class ReadyReader {
  static final int MAX_PARTITIONS = 1_000_000;

  static final Shape READY =
      new Shape(
          "'ready'",
          "ready: {quiet_for: 15m}",
          List.of("quiet_for", "partitions", "marker"),
          Map.of());

  private static final LocalDate SOME_DAY = LocalDate.of(2024, 12, 30);

  private ReadyReader() {}

  static ReadyRule read(YamlNode node) {
    Section ready = new Section(node, READY);
    Written quietFor = ready.textOrNull("quiet_for");
    Written marker = ready.textOrNull("marker");
    return new ReadyRule(
        quietFor == null ? Duration.ZERO : Durations.read("quiet_for", quietFor),
        ready
            .optional("partitions")
            .map(count -> count.asNumber("'partitions'", 1, MAX_PARTITIONS))
            .orElse(0),
        marker == null ? null : marker(marker));
  }

  private static ReadyRule.Marker marker(Written text) {
    ReadyRule.Marker marker = new ReadyRule.Marker(text.text());
    String name;
    try {
      name = marker.nameOn(SOME_DAY);
    } catch (IllegalArgumentException | DateTimeException notDays) {
      throw text.error(
          "The braces in the marker '" + text + "' must hold a date pattern, as in _{yyyyMMdd}.");
    }
    if (name.matches("(?s)\\.{0,2}|.*[/:*?{}\\p{Cntrl}].*")) {
      throw text.error(
          "The marker '"
              + text
              + "' is not a file's name. Write one such as _SUCCESS, with no folder or wildcard.");
    }
    return marker;
  }
}
