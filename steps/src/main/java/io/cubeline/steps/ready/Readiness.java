package io.cubeline.steps.ready;

import io.cubeline.core.definition.ReadyRule;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.DatedTable;
import io.cubeline.core.time.DayRange;
import io.cubeline.expressions.CubeBinder;
import io.cubeline.sources.Arrival;
import io.cubeline.sources.Source;
import io.cubeline.steps.BuildRequest;
import io.cubeline.steps.Site;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Tells what a build of some days would have to wait for, in its fact table and its lookups. */
public final class Readiness {
  private final Source source;
  private final Configuration configuration;
  private final BuildRequest request;
  private final CubeModel cube;
  private final DayRange days;
  private @Nullable Set<LocalDate> factDays;

  /**
   * Reads nothing yet.
   *
   * @param configuration of the file systems on which markers lie
   * @param days the request's, or for {@code --all} the source's span
   */
  public Readiness(
      Source source,
      Configuration configuration,
      BuildRequest request,
      CubeModel cube,
      DayRange days) {
    this.source = source;
    this.configuration = configuration;
    this.request = request;
    this.cube = cube;
    this.days = days;
  }

  /** What {@code prepare} would wait for now. It opens no build. */
  public static List<Wait> check(Site site, BuildRequest request) throws IOException {
    Source source = site.source();
    try {
      CubeModel cube = CubeBinder.bind(request.cube(), source::schema);
      Optional<DayRange> days = request.daysIn(source, cube);
      return days.isEmpty()
          ? List.of(Wait.forAnyDay(cube))
          : new Readiness(source, site.warehouse().configuration(), request, cube, days.get())
              .waits();
    } catch (CubelineException e) {
      if (e.code() != ErrorCode.SOURCE_NOT_READY) {
        throw e;
      }
      return List.of(new Wait(null, request.requested(), Wait.Rule.FILES, e.getMessage()));
    }
  }

  public List<Wait> waits() throws IOException {
    if (!source.hasRows(cube, days)) {
      // Partitions that are empty so far may still be filling.
      return request.allowEmpty() ? unmetOfFact() : List.of(Wait.forRows(cube, days));
    }
    List<Wait> waits = new ArrayList<>(unmetRules());
    for (CubeModel.Join join : cube.dailyJoins()) {
      Set<LocalDate> arrived = source.fingerprints(cube, join.dated(), days).keySet();
      if (arrived.size() < days.length()) {
        waits.addAll(Wait.forLookup(join, factDays(), arrived));
      }
    }
    return waits;
  }

  /** Whether any of the cube's tables has to show more than rows. */
  public boolean hasRules() {
    return Stream.concat(Stream.of(request.cube().ready()), cube.joins().stream().map(this::ruleOf))
        .anyMatch(rule -> !rule.equals(ReadyRule.NONE));
  }

  /** What the {@code ready} keys alone wait for. */
  public List<Wait> unmetRules() throws IOException {
    Set<Wait> waits = new LinkedHashSet<>(unmetOfFact());
    for (CubeModel.Join join : cube.joins()) {
      waits.addAll(unmetOf(join));
    }
    return List.copyOf(waits);
  }

  private List<Wait> unmetOfFact() throws IOException {
    ReadyRule rule = request.cube().ready();
    if (rule.equals(ReadyRule.NONE)) {
      return List.of();
    }
    Map<LocalDate, List<Arrival>> arrivals = source.arrivals(cube, cube.datedFact(), days);
    List<Wait> waits = new ArrayList<>(unmet(cube.datedFact(), rule, arrivals));
    // Days that were asked for by date must all be there. Those of --all are what there is.
    if (request.range() != null && !request.allowEmpty()) {
      days.minus(DayRange.runsOf(arrivals.keySet()))
          .forEach(gap -> waits.add(Wait.forRows(cube, gap)));
    }
    return waits;
  }

  private List<Wait> unmetOf(CubeModel.Join join) throws IOException {
    ReadyRule rule = ruleOf(join);
    if (rule.equals(ReadyRule.NONE)) {
      return List.of();
    }
    boolean daily = join.day() != null;
    Map<LocalDate, List<Arrival>> arrivals =
        source.arrivals(cube, join.dated(), daily ? days : DayRange.ALL);
    if (!daily && arrivals.isEmpty()) {
      String table = join.table().name();
      return List.of(
          new Wait(
              table,
              DayRange.ALL,
              Wait.Rule.ROWS,
              "The lookup " + table + " has no rows. Try again once they have arrived."));
    }
    List<Wait> waits = new ArrayList<>();
    for (Wait wait : unmet(join.dated(), rule, arrivals)) {
      if (!daily || factDays().contains(wait.days().from())) {
        waits.add(wait);
      }
    }
    return waits;
  }

  private List<Wait> unmet(DatedTable table, ReadyRule rule, Map<LocalDate, List<Arrival>> arrivals)
      throws IOException {
    Instant now = Instant.now();
    List<Wait> waits = new ArrayList<>();
    for (Map.Entry<LocalDate, List<Arrival>> day : new TreeMap<>(arrivals).entrySet()) {
      DayRange which = table.partition() == null ? DayRange.ALL : DayRange.of(day.getKey());
      waits.addAll(
          new DayRules(table.schema().name(), which, day.getValue())
              .unmet(rule, now, configuration));
    }
    return waits;
  }

  /** A lookup has a writer of its own, so the fact table's marker and partitions are not its. */
  private ReadyRule ruleOf(CubeModel.Join join) {
    return request.cube().joins().stream()
        .filter(written -> written.alias().text().equalsIgnoreCase(join.alias()))
        .flatMap(written -> Stream.ofNullable(written.ready()))
        .findFirst()
        .orElse(join.day() == null ? ReadyRule.NONE : request.cube().ready().quietOnly());
  }

  /** The days that have fact rows. Finding them can take a pass over the table. */
  private Set<LocalDate> factDays() throws IOException {
    if (factDays == null) {
      if (days.length() > 1) {
        factDays = source.fingerprints(cube, days).keySet();
      } else {
        factDays = source.hasRows(cube, days) ? Set.of(days.from()) : Set.of();
      }
    }
    return factDays;
  }
}
