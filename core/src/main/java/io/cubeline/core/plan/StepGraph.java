package io.cubeline.core.plan;

import io.cubeline.core.lattice.Lattice;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Measure;
import io.cubeline.core.plan.Step.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A build's steps and what each waits for. It follows from the definition alone, never from the
 * source, so that a scheduler's copy of it cannot differ from the local runner's.
 *
 * @param nodes in running order
 */
public record StepGraph(List<Node> nodes) {
  public StepGraph {
    nodes = List.copyOf(nodes);
  }

  /** A step, and those that must have ended before it starts. */
  public record Node(Step step, List<Step> after) {
    public Node {
      after = List.copyOf(after);
    }
  }

  /** The graph of a cube with this lattice, and with or without a {@code count(distinct …)}. */
  public static StepGraph of(Lattice lattice, boolean exactDistinct) {
    List<Step> steps = new ArrayList<>(List.of(Step.of(Kind.PREPARE), Step.of(Kind.FLAT_TABLE)));
    if (exactDistinct) {
      steps.add(Step.of(Kind.GLOBAL_DICTIONARY));
    }
    Stream.of(Kind.DISTINCT_COLUMNS, Kind.UHC_DICTIONARY, Kind.BASE_CUBOID)
        .map(Step::of)
        .forEach(steps::add);
    IntStream.rangeClosed(1, lattice.layers().size()).mapToObj(Step::layer).forEach(steps::add);
    Stream.of(Kind.CONVERT_HFILES, Kind.PUBLISH, Kind.CLEANUP).map(Step::of).forEach(steps::add);
    return new StepGraph(
        IntStream.range(0, steps.size())
            .mapToObj(i -> new Node(steps.get(i), steps.subList(Math.max(0, i - 1), i)))
            .toList());
  }

  public static StepGraph of(CubeModel model) {
    return of(
        model.lattice(),
        model.measures().stream().anyMatch(m -> m.function() == Measure.Function.COUNT_DISTINCT));
  }

  public List<Step> steps() {
    return nodes.stream().map(Node::step).toList();
  }
}
