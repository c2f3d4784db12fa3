package io.cubeline.dictionary.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.bytes.ByteSink;
import io.cubeline.core.bytes.ByteSource;
import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.model.Expression;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import io.cubeline.sources.parquet.ColumnBatch;
import io.cubeline.sources.parquet.ColumnVector;
import io.cubeline.sources.parquet.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
  @Test
  void splitPointsDivideDistinctValuesEvenlyHoweverSkewedTheRows() {
    ByteStrings values = ByteStrings.ofLongs(LongStream.range(0, 100_000).toArray());
    ValueSample sample = new ValueSample();
    for (int mapper = 0; mapper < 2; mapper++) {
      ValueSample own = new ValueSample();
      for (int i = mapper * 30_000; i < 70_000 + mapper * 30_000; i++) {
        own.add(values, i);
        own.add(values, 5);
      }
      ByteSink sink = new ByteSink(0);
      own.write(sink);
      sample.merge(new ByteSource(sink.toArray()));
    }

    assertThat(sample.estimatedValues()).isBetween(92_000L, 108_000L);
    assertThat(
            sample.splitPoints(4).stream()
                .map(
                    point ->
                        (Long)
                            ValueCodec.fromBytes(DataType.BIGINT, HexFormat.of().parseHex(point)))
                .map(value -> Math.round(value / 5000.0) * 5))
        .containsExactly(25L, 50L, 75L);
  }

  @Test
  void rowsAreEstimatedForSaturatedAndForUniqueKeys() {
    int rows = 200_000;
    Values values = Values.of(LongStream.range(0, rows).toArray());
    ColumnBatch batch =
        new ColumnBatch(
            rows,
            List.of(
                new ColumnVector(values, IntStream.range(0, rows).map(row -> row % 50).toArray()),
                new ColumnVector(values, IntStream.range(0, rows).toArray())));
    RowSample sample = new RowSample(2);
    sample.add(batch, 0.05, new SplittableRandom(1));

    assertThat(sample.estimateRows(new Cuboid(0b10, 2), rows)).isEqualTo(50);
    assertThat(sample.estimateRows(new Cuboid(0b11, 2), rows)).isEqualTo(rows);
  }

  @Test
  void aDictionaryOverTheLimitIsRefusedByName() {
    var dimension = new CubeModel.Dimension("device", new Expression("", DataType.STRING, ""), 0);

    assertThatThrownBy(() -> LargeDictionaryJob.checkSize(dimension, 1L << 31))
        .hasMessageContainingAll("device", "2,147,483,648", "fewer days");
  }
}
