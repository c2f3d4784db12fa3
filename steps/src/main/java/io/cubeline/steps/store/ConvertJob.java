package io.cubeline.steps.store;

import io.cubeline.core.measure.Slot;
import io.cubeline.core.segment.CuboidStore;
import io.cubeline.core.segment.Region;
import io.cubeline.core.segment.ShardId;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.hbase.HFileStore;
import io.cubeline.hbase.RegionWriter;
import io.cubeline.jobs.Balance;
import io.cubeline.jobs.BlockMapper;
import io.cubeline.jobs.Input;
import io.cubeline.jobs.JobPlan;
import io.cubeline.jobs.JobRunner;
import io.cubeline.jobs.Shuffle;
import io.cubeline.jobs.Task;
import io.cubeline.steps.audit.Totals;
import io.cubeline.steps.cuboid.BuiltCuboid;
import io.cubeline.steps.cuboid.CubeShape;
import io.cubeline.steps.cuboid.CuboidInputFormat;
import io.cubeline.steps.cuboid.CuboidInputFormat.Block;
import io.cubeline.steps.cuboid.CuboidInputFormat.Pass;
import io.cubeline.steps.cuboid.CuboidInputFormat.Split;
import io.cubeline.steps.cuboid.Section;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * Turns cuboid files into HFiles. Each shard is already sorted and encoded, so a mapper copies a
 * run of consecutive shards into one region's files, with no shuffle. It then reads those files
 * back, as a query would, for the audit.
 */
public final class ConvertJob {
  private ConvertJob() {}

  /**
   * What is stored.
   *
   * @param regions in store order
   * @param totals by cuboid id, of the rows read back
   */
  public record Result(List<Region> regions, Map<Long, Totals> totals) {
    public Result {
      regions = regions.stream().sorted(Comparator.comparing(Region::first)).toList();
      totals = Collections.unmodifiableMap(new TreeMap<>(totals));
    }

    public long rows() {
      return totals.values().stream().mapToLong(Totals::rows).sum();
    }

    public long bytes() {
      return regions.stream().mapToLong(Region::bytes).sum();
    }
  }

  /** What a mapper needs to know. */
  record Spec(CubeShape shape, boolean compressed) {}

  /** Writes the HFiles into {@code output}, a new folder. */
  public static Result run(
      JobRunner jobs,
      String name,
      CubeShape shape,
      List<BuiltCuboid> cuboids,
      boolean compressed,
      Path output)
      throws IOException {
    List<Pass> passes =
        cuboids.stream()
            .flatMap(cuboid -> cuboid.sections().stream())
            .sorted(Comparator.comparing(Section::shard))
            .map(section -> new Pass(section, section.shard().cuboid()))
            .toList();
    if (passes.isEmpty()) {
      return new Result(List.of(), Map.of());
    }
    int mappers = jobs.tuning().tasksFor(cuboids.stream().mapToLong(BuiltCuboid::length).sum());
    List<Split> splits =
        Balance.inOrder(passes, pass -> pass.section().length(), mappers).stream()
            .map(Split::new)
            .toList();
    JobPlan plan =
        new JobPlan(
            name,
            new Spec(shape, compressed),
            CuboidInputFormat.class,
            splits,
            WriteRegion.class,
            null,
            0,
            0);
    List<Region> regions = new ArrayList<>();
    Map<Long, Totals> totals = new TreeMap<>();
    for (Result report : jobs.run(plan, output).mapperReports(Result.class)) {
      regions.addAll(report.regions);
      report.totals.forEach((cuboid, part) -> totals.merge(cuboid, part, Totals::plus));
    }
    return new Result(regions, totals);
  }

  /** Writes one region, and reports what it holds. */
  public static final class WriteRegion extends BlockMapper<Block> {
    @Override
    protected void mapAll(Task task, Input<Block> input, Shuffle shuffle)
        throws IOException, InterruptedException {
      Spec spec = task.spec(Spec.class);
      CubeShape shape = spec.shape();
      Warehouse warehouse = task.warehouse();
      String name = "region-" + task.number();
      SortedSet<ShardId> shards = new TreeSet<>();
      try (RegionWriter writer =
          new RegionWriter(
              warehouse.configuration(), task.draftFolder(), name, spec.compressed())) {
        for (Block block = input.next(); block != null; block = input.next()) {
          ShardId shard = block.pass().section().shard();
          shards.add(shard);
          writer.append(shard, block.encoded());
        }
      }
      Path blocks = RegionWriter.blocksFile(task.draftFolder(), name);
      Path sets = RegionWriter.setsFile(task.draftFolder(), name);
      boolean hasSets = shape.slots().stream().anyMatch(Slot::isSet);
      Region draft =
          new Region(
              shards.first(),
              shards.last(),
              StoredFile.of(warehouse, blocks),
              hasSets ? StoredFile.of(warehouse, sets) : null);
      Region committed =
          new Region(
              draft.first(), draft.last(), task.output(blocks), hasSets ? task.output(sets) : null);
      task.report(new Result(List.of(committed), readBack(task, shape, draft, shards)));
    }

    private static Map<Long, Totals> readBack(
        Task task, CubeShape shape, Region region, Set<ShardId> shards) throws IOException {
      Map<Long, Totals> totals = new TreeMap<>();
      try (CuboidStore store = new HFileStore(task.warehouse(), shape.slots(), List.of(region))) {
        for (ShardId shard : shards) {
          Totals ofShard =
              ReadBack.ofShard(
                  store,
                  shape,
                  shard,
                  () -> {
                    task.keepAlive();
                    return true;
                  });
          totals.merge(shard.cuboid(), ofShard, Totals::plus);
        }
      }
      return totals;
    }
  }
}
