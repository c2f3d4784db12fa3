package io.cubeline.query.scan;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.cubeline.core.dictionary.Dictionary;
import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.CuboidStore;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.core.type.DataType;
import io.cubeline.core.type.ValueCodec;
import io.cubeline.expressions.term.Term;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A segment's store, dictionaries and snapshots. Each file is opened when it is first needed. */
public final class OpenSegment implements Closeable {
  private final Warehouse warehouse;
  private final Segment details;
  private final CubeModel model;
  private final CuboidStore store;
  private final List<Dictionary> dictionaries;
  private final Map<List<Term.Column>, SnapshotKeys> lookupKeys = new HashMap<>();

  OpenSegment(Warehouse warehouse, Segment details, CubeModel model, CuboidStore store) {
    this.warehouse = warehouse;
    this.details = details;
    this.model = model;
    this.store = store;
    this.dictionaries =
        details.dictionaries().stream().map(stored -> new Dictionary(warehouse, stored)).toList();
  }

  Segment details() {
    return details;
  }

  CuboidStore store() {
    return store;
  }

  int width() {
    return dictionaries.size();
  }

  String name(int dimension) {
    return model.dimensions().get(dimension).name();
  }

  DataType type(int dimension) {
    return model.dimensions().get(dimension).expression().type();
  }

  /** NULL's, except in the partition, where a row without a value is in no segment. */
  int lowestId(int dimension) {
    CubeModel.Partition partition = model.partition();
    boolean dated =
        partition != null
            && partition.expression().equals(model.dimensions().get(dimension).expression());
    return StoredDictionary.NULL_ID + (dated ? 1 : 0);
  }

  int highestId(int dimension) {
    return dictionaries.get(dimension).size();
  }

  @Nullable Object value(int dimension, int id) throws IOException {
    return id == StoredDictionary.NULL_ID
        ? null
        : ValueCodec.fromBytes(type(dimension), dictionaries.get(dimension).value(id));
  }

  /** The keys that the lookup had when the segment was built. */
  SnapshotKeys keysOf(CuboidQuery.Lookup lookup) throws IOException {
    SnapshotKeys keys = lookupKeys.get(lookup.columns());
    if (keys == null) {
      checkState(details.parts().size() == 1, "parts may differ in their snapshots");
      var files = details.parts().get(0).snapshots().get(lookup.snapshot());
      keys = SnapshotKeys.read(warehouse, requireNonNull(files), lookup);
      lookupKeys.put(lookup.columns(), keys);
    }
    return keys;
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      closer.register(store);
      dictionaries.forEach(closer::register);
    }
  }
}
