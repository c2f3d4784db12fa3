package io.cubeline.core.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.type.DataType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class MeasureColumnTest {
  @Test
  void aSumMayPassTheRangeOfALongAndComeBack() {
    SumColumn parts =
        SumColumn.of(new long[] {Long.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE});

    SumColumn halves =
        (SumColumn) stored(Slot.Kind.SUM, parts.aggregate(new int[] {0, 0, 1, 1}, 2));

    assertThat(halves.exact(0)).isEqualTo(BigInteger.valueOf(Long.MAX_VALUE).shiftLeft(1));
    assertThat(halves.exact(1)).isEqualTo(BigInteger.valueOf(Long.MIN_VALUE).shiftLeft(1));
    assertThat(halves.aggregate(new int[] {0, 0}, 1).exact(0)).isEqualTo(-2);
  }

  @Test
  void anExtremeThatEqualsTheNeutralCodeIsNotNull() {
    MeasureColumn minima =
        stored(
            Slot.Kind.MIN, ExtremeColumn.of(new long[] {Long.MAX_VALUE, Long.MAX_VALUE, 5}, false));
    List<MeasureColumn> columns =
        List.of(SumColumn.of(new long[] {1, 1, 1}), SumColumn.of(new long[] {0, 1, 0}), minima);

    assertThat(
            IntStream.range(0, 3)
                .mapToObj(row -> MeasureValues.extreme(DataType.BIGINT, columns, row)))
        .containsExactly(Long.MAX_VALUE, null, 5L);
  }

  @ParameterizedTest
  @ValueSource(longs = {50, 100_000, 1L << 32})
  void setsAreUnitedExactlyAsListsAndAsBitmaps(long span) {
    Random random = new Random(span);
    long[] ids = random.longs(30_000, -span / 2, span / 2).toArray();
    int[] positions = IntStream.range(0, ids.length).map(row -> row % 11 == 0 ? -1 : row).toArray();
    IdSetColumn column = IdSetColumn.ofSingles(positions, ids);
    List<Set<Integer>> expected =
        Arrays.stream(positions)
            .mapToObj(at -> at < 0 ? Set.<Integer>of() : Set.of((int) ids[at]))
            .toList();

    for (int groups : new int[] {5000, 200, 6, 1}) {
      int[] groupOfRow =
          random.ints(column.size(), 0, groups).map(g -> g % 4 == 0 ? 0 : g).toArray();
      List<Set<Integer>> united =
          Stream.<Set<Integer>>generate(HashSet::new).limit(groups).toList();
      for (int row = 0; row < groupOfRow.length; row++) {
        united.get(groupOfRow[row]).addAll(expected.get(row));
      }
      expected = united;
      IdSetColumn whole = column.aggregate(groupOfRow, groups);
      MeasureColumn tail = whole.select(IntStream.range(groups / 2, groups).toArray());
      column =
          (IdSetColumn) stored(Slot.Kind.IDS, whole.slice(0, groups / 2).append(List.of(tail)));

      for (int row = 0; row < groups; row++) {
        RoaringBitmap set = new RoaringBitmap();
        column.addTo(set, row, row + 1);
        assertThat(set.stream().boxed().collect(Collectors.toSet())).isEqualTo(expected.get(row));
        assertThat(column.cardinality(row)).isEqualTo(expected.get(row).size());
      }
    }
  }

  private static MeasureColumn stored(Slot.Kind kind, MeasureColumn column) {
    ByteSink sink = new ByteSink(0);
    column.write(sink);
    return new Slot(kind, 0).read(new ByteSource(sink.toArray()), column.size());
  }
}
