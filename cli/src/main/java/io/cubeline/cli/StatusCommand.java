package io.cubeline.cli;

import static java.util.stream.Collectors.joining;

import io.cubeline.cli.output.JsonLine;
import io.cubeline.cli.output.Output;
import io.cubeline.cli.output.Table;
import io.cubeline.cli.output.Units;
import io.cubeline.core.definition.CubeDefinition;
import io.cubeline.core.definition.Project;
import io.cubeline.core.time.DayRange;
import io.cubeline.operations.CubeStatus;
import io.cubeline.operations.CubeStatus.SegmentStatus;
import io.cubeline.steps.Site;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "List a cube's segments, and the days that are stale or not built.",
    footer = {"%nExample:", "  cubeline status sales"})
final class StatusCommand implements Subcommand {
  @Parameters(paramLabel = "CUBE", description = "The cube's name.")
  private String name = "";

  @Mixin private FormatOption format = new FormatOption();

  @Override
  public int run(CubelineCommand cubeline) throws IOException {
    Project project = cubeline.project();
    CubeDefinition cube = project.cube(name);

    CubeStatus status;
    try (Site site = cubeline.site(project)) {
      status = CubeStatus.of(cube, site.warehouse(), site.source());
    }
    if (format.isJson()) {
      new JsonLine()
          .with("segments", status.segments().stream().map(StatusCommand::json).toList())
          .with("missing", status.missing().stream().map(JsonLine::of).toList())
          .with("unbuilt", status.unbuilt().stream().map(JsonLine::of).toList())
          .with("warnings", status.warnings())
          .print(cubeline.out());
    } else {
      print(status, cubeline.out());
      status.warnings().forEach(warning -> cubeline.err().say("warning: " + warning));
    }
    return 0;
  }

  private static JsonLine json(SegmentStatus segment) {
    return JsonLine.of(segment.days())
        .with("state", state(segment))
        .with("build_id", segment.buildId())
        .with("source_rows", segment.sourceRows())
        .with("cuboid_rows", segment.cuboidRows())
        .with("bytes", segment.bytes())
        .with("reasons", segment.reasons());
  }

  private static void print(CubeStatus status, Output out) {
    if (status.segments().isEmpty()) {
      out.say("Nothing of " + status.cube() + " is built yet.");
    } else {
      Table.print(
          out,
          List.of("days", "state", "source rows", "cuboid rows", "size", "build"),
          status.segments().stream().map(StatusCommand::row).toList());
    }
    for (SegmentStatus segment : status.segments()) {
      segment.reasons().forEach(reason -> out.say("Stale, " + segment.days() + ": " + reason));
    }
    printDays("Missing between segments: ", status.missing(), out);
    printDays("In the source, and not built: ", status.unbuilt(), out);
  }

  private static List<Object> row(SegmentStatus segment) {
    return List.of(
        segment.days(),
        state(segment),
        segment.sourceRows(),
        segment.cuboidRows(),
        Units.bytes(segment.bytes()),
        segment.buildId());
  }

  private static void printDays(String heading, List<DayRange> ranges, Output out) {
    if (!ranges.isEmpty()) {
      out.say(ranges.stream().map(DayRange::toString).collect(joining(", ", heading, "")));
    }
  }

  private static String state(SegmentStatus segment) {
    return segment.state().name().toLowerCase(Locale.ROOT);
  }
}
