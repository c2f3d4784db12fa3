package io.cubeline.query.scan;

import io.cubeline.core.key.KeyLayout;
import io.cubeline.core.key.Keys;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Narrows a cuboid's keys to some of its dimensions, and decodes the narrowed keys. */
final class KeyReader {
  /** Takes a key's values, by their dimensions' positions in the cube. The array is reused. */
  interface Visitor {
    void visit(int row, @Nullable Object[] values);
  }

  private final OpenSegment segment;
  private final List<Integer> dimensions;
  private final int[] sourceFields;
  private final KeyLayout layout;

  KeyReader(OpenSegment segment, List<Integer> ofCuboid, List<Integer> dimensions) {
    this.segment = segment;
    this.dimensions = dimensions;
    this.sourceFields = dimensions.stream().mapToInt(ofCuboid::indexOf).toArray();
    this.layout = KeyLayout.forIds(dimensions.stream().mapToInt(segment::highestId).toArray());
  }

  Keys narrow(KeyLayout source, Keys keys) {
    return layout.project(source, keys, sourceFields);
  }

  void forEach(Keys narrowed, Visitor visitor) throws IOException {
    @Nullable Object[][] columns = new Object[dimensions.size()][];
    for (int field = 0; field < columns.length; field++) {
      columns[field] = decode(dimensions.get(field), layout.ids(narrowed, field));
    }
    @Nullable Object[] values = new Object[segment.width()];
    for (int row = 0; row < narrowed.size(); row++) {
      for (int field = 0; field < columns.length; field++) {
        values[dimensions.get(field)] = columns[field][row];
      }
      visitor.visit(row, values);
    }
  }

  /** Decodes each distinct id once and in order, so that each dictionary block is read once. */
  private @Nullable Object[] decode(int dimension, int[] ids) throws IOException {
    long[] idsWithRows = new long[ids.length];
    Arrays.setAll(idsWithRows, row -> ((long) ids[row] << Integer.SIZE) | row);
    Arrays.sort(idsWithRows);
    @Nullable Object[] values = new Object[ids.length];
    int decoded = -1;
    Object value = null;
    for (long entry : idsWithRows) {
      int row = (int) entry;
      if (ids[row] != decoded) {
        decoded = ids[row];
        value = segment.value(dimension, decoded);
      }
      values[row] = value;
    }
    return values;
  }
}
