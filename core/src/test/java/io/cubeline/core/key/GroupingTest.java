package io.cubeline.core.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupingTest {
  @Test
  void groupsAreTheDistinctRowsInOrder() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      int[] highest =
          random.ints(random.nextInt(7), 0, 32).map(bits -> (int) ((1L << bits) - 1)).toArray();
      KeyLayout layout = KeyLayout.forIds(highest);
      int spread = 1 << random.nextInt(31);
      List<int[]> rows = new ArrayList<>();
      for (int left = random.nextInt(400); left > 0; left--) {
        rows.add(Arrays.stream(highest).map(id -> id - (random.nextInt(spread) & id)).toArray());
      }
      if (round % 5 == 0) {
        rows.sort(Arrays::compare);
      }
      List<int[]> columns =
          IntStream.range(0, highest.length)
              .mapToObj(field -> rows.stream().mapToInt(row -> row[field]).toArray())
              .toList();

      Grouping grouping = Grouping.of(layout.pack(columns, rows.size()));

      TreeSet<int[]> distinct = new TreeSet<>(Arrays::compare);
      distinct.addAll(rows);
      assertThat(grouping.keys().size()).isEqualTo(distinct.size());
      for (int field : IntStream.range(0, highest.length).toArray()) {
        assertThat(layout.ids(grouping.keys(), field))
            .isEqualTo(distinct.stream().mapToInt(row -> row[field]).toArray());
      }
      assertThat(grouping.groupOfRow())
          .isEqualTo(rows.stream().mapToInt(row -> distinct.headSet(row).size()).toArray());
    }
  }
}
