package io.cubeline.sources.hive;

import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.Arrival;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's rows, by day. It asks the servers anew in every call. */
interface DailyRows {
  /** From the first day that has rows to the last. */
  Optional<DayRange> span() throws IOException;

  boolean hasRows(DayRange range) throws IOException;

  Map<LocalDate, Fingerprint> fingerprints(DayRange range) throws IOException;

  Map<LocalDate, List<Arrival>> arrivals(DayRange range) throws IOException;

  Slice slice(DayRange range) throws IOException;

  /** Why reading one day reads more than that day, if it does. */
  Optional<String> whyUnpruned() throws IOException;

  /** A range's rows, as they are now. */
  interface Slice {
    /** Selects them from {@link CubeSql#TABLE}. */
    String condition();

    /** Likewise, with the rows of no day where they cost no more to read. */
    String conditionWithUndated();

    Folders.Listing listing();

    /** SQL for what a row adds to its day's fingerprint; null if that needs no rows. */
    @Nullable String rowHash();

    /** The fingerprints, given what a pass over the rows has counted. */
    Map<LocalDate, Fingerprint> fingerprints(Map<LocalDate, RowHash.Sum> counted)
        throws IOException;
  }
}
