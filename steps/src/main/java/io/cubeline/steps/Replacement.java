package io.cubeline.steps;

import static com.google.common.base.Strings.lenientFormat;

import io.cubeline.core.catalog.Catalog;
import io.cubeline.core.catalog.CubeState;
import io.cubeline.core.catalog.LiveSegment;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;
import io.cubeline.expressions.CubeTerms;
import io.cubeline.expressions.PartitionDays;
import io.cubeline.expressions.term.TermText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a build may replace, so that the cube never loses a row or holds one twice. */
final class Replacement {
  private final Catalog catalog;
  private final CubeModel cube;
  private final Map<String, Boolean> alikeByDefinition = new HashMap<>();

  Replacement(Catalog catalog, CubeModel cube) {
    this.catalog = catalog;
    this.cube = cube;
  }

  /** The segments whose rows got their days from another partition than the cube has now. */
  List<LiveSegment> datedOtherwise(CubeState state) throws IOException {
    List<LiveSegment> others = new ArrayList<>();
    for (LiveSegment segment : state.segments()) {
      if (!isDatedAlike(segment)) {
        others.add(segment);
      }
    }
    return others;
  }

  boolean isDatedAlike(LiveSegment segment) throws IOException {
    Boolean alike = alikeByDefinition.get(segment.definition());
    if (alike == null) {
      alike = PartitionDays.areAlike(catalog.model(segment.definition()), cube);
      alikeByDefinition.put(segment.definition(), alike);
    }
    return alike;
  }

  /** Refuses to replace these days if that would leave the cube wrong. */
  void check(CubeState state, DayRange replaces) throws IOException {
    for (LiveSegment segment : datedOtherwise(state)) {
      if (!replaces.covers(segment.days())) {
        throw repartitioned(segment);
      }
    }
    checkWholeSegments(state, replaces);
  }

  private CubelineException repartitioned(LiveSegment segment) throws IOException {
    return new CubelineException(
        ErrorCode.BAD_CALL,
        lenientFormat(
            "The cube %s has %s, but its segment for %s was built with %s. Side by side, the two"
                + " could count a row twice or not at all. Change the partition back, or replace"
                + " every segment: cubeline build %s --all",
            cube.name(),
            partitionOf(cube),
            segment.days(),
            partitionOf(catalog.model(segment.definition())),
            cube.name()));
  }

  private static String partitionOf(CubeModel model) {
    CubeModel.Partition partition = model.partition();
    if (partition == null) {
      return "no partition";
    }
    return "the partition "
        + TermText.forMessage(new CubeTerms(model).of(partition.expression()))
        + (partition.format() == null ? "" : " as " + partition.format());
  }

  /** To replace only some of a segment's days would lose the others. */
  private void checkWholeSegments(CubeState state, DayRange replaces) {
    List<DayRange> cut =
        state.segmentsIn(replaces).stream()
            .map(LiveSegment::days)
            .filter(d -> !replaces.covers(d))
            .toList();
    if (cut.isEmpty()) {
      return;
    }
    DayRange whole = cut.stream().reduce(replaces, DayRange::span);
    throw new CubelineException(
        ErrorCode.BAD_CALL,
        lenientFormat(
            "Building %s would replace only a part of the segment for %s. Build the whole of it:"
                + " cubeline build %s --from %s --to %s",
            replaces, cut.get(0), cube.name(), whole.from(), whole.to()));
  }
}
