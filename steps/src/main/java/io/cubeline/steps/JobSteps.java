package io.cubeline.steps;

import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.plan.Step;
import io.cubeline.core.storage.ParquetFile;
import io.cubeline.dictionary.flat.FlatInput;
import io.cubeline.dictionary.segment.ColumnSurvey;
import io.cubeline.dictionary.segment.DistinctColumnsJob;
import io.cubeline.dictionary.segment.LargeDictionaryJob;
import io.cubeline.steps.cuboid.BaseCuboidJob;
import io.cubeline.steps.cuboid.BuiltCuboid;
import io.cubeline.steps.cuboid.LayerJob;
import io.cubeline.steps.store.ConvertJob;
import java.io.IOException;
import java.util.List;

/** The steps that are MapReduce jobs: each hands earlier manifests to its job. */
final class JobSteps {
  private JobSteps() {}

  static StepOutput distinctColumns(Attempt attempt) throws IOException {
    StepOutput.Encoded flat = attempt.earlier().encoded();
    return new StepOutput.Surveyed(
        DistinctColumnsJob.run(attempt.jobs(), attempt.cube(), flat.table(), attempt.data()));
  }

  static StepOutput uhcDictionary(Attempt attempt) throws IOException {
    FlatInput flat = attempt.earlier().encoded().table();
    ColumnSurvey survey = attempt.earlier().survey();
    List<StoredDictionary> all =
        LargeDictionaryJob.run(attempt.jobs(), attempt.cube(), flat, survey, attempt.data());
    List<StoredDictionary> large =
        survey.large().stream().map(column -> all.get(column.dimension())).toList();
    return new StepOutput.Dictionaries(
        all,
        large.stream().mapToLong(StoredDictionary::size).sum(),
        large.stream().mapToLong(StoredDictionary::bytes).sum());
  }

  static StepOutput baseCuboid(Attempt attempt) throws IOException {
    CubeModel cube = attempt.cube();
    EarlierSteps earlier = attempt.earlier();
    StepOutput.Encoded flat = earlier.encoded();
    long estimatedRows =
        earlier.survey().estimatedRows().getOrDefault(cube.lattice().base().id(), 0L);
    BaseCuboidJob.Result result =
        BaseCuboidJob.run(
            attempt.jobs(), cube, earlier.shape(), flat.table(), estimatedRows, attempt.work());
    // The audit starts from what this round read, so damage to its input must be caught here.
    ParquetFile.verify(attempt.warehouse(), flat.files());
    return new StepOutput.Cuboids(List.of(result.cuboid()), result.flatTotals());
  }

  static StepOutput layer(Attempt attempt, Step step) throws IOException {
    EarlierSteps earlier = attempt.earlier();
    List<BuiltCuboid> cuboids =
        LayerJob.run(
            attempt.jobs(),
            attempt.cube().name() + " " + step,
            earlier.shape(),
            attempt.cube().lattice().layers().get(step.layer() - 1),
            earlier.cuboids(step.layer() - 1),
            earlier.survey().estimatedRows(),
            attempt.work());
    return new StepOutput.Cuboids(cuboids, null);
  }

  static StepOutput convertHFiles(Attempt attempt, boolean forHBase) throws IOException {
    EarlierSteps earlier = attempt.earlier();
    String name = attempt.cube().name() + " convert-hfiles";
    return new StepOutput.Stored(
        ConvertJob.run(
            attempt.jobs(), name, earlier.shape(), earlier.allCuboids(), forHBase, attempt.data()));
  }
}
