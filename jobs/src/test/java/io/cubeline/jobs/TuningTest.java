package io.cubeline.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningTest {
  @ParameterizedTest
  @CsvSource({"0, 1", "19, 1", "20, 2", "39, 3", "400, 4", "404, 8", "4000, 40"})
  void workIsSplitIntoWholeWavesOfTasksThatAreWorthStarting(long bytes, int tasks) {
    assertThat(new Tuning(4, 10, 100, 1, 1, 1).tasksFor(bytes)).isEqualTo(tasks);
  }

  @Test
  void itemsAreBalancedByWeight() {
    List<Long> weights = List.of(1L, 1L, 1L, 9L, 2L, 4L);

    assertThat(Balance.inOrder(weights, weight -> weight, 2))
        .containsExactly(List.of(1L, 1L, 1L, 9L), List.of(2L, 4L));
    assertThat(Balance.evenly(weights, weight -> weight, 2))
        .containsExactly(List.of(9L), List.of(4L, 2L, 1L, 1L, 1L));
    assertThat(Balance.evenly(weights, weight -> weight, 10)).hasSize(6);
  }
}
