package io.cubeline.query.scan;

import com.google.common.io.Closer;
import io.cubeline.core.catalog.LiveSegment;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.storage.Warehouse;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the segments that were read last open, so that the next query finds them warm. */
public final class OpenSegments implements Closeable {
  /** Each holds a few open files. */
  private static final int MOST_OPEN = 128;

  private final Warehouse warehouse;
  private final Map<String, OpenSegment> open = new LinkedHashMap<>(16, 0.75f, true);

  public OpenSegments(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** The segment stays open at least until another is asked for. */
  public OpenSegment get(LiveSegment live, Segment details, CubeModel model) throws IOException {
    OpenSegment segment =
        open.computeIfAbsent(live.details(), any -> new OpenSegment(warehouse, details, model));
    if (open.size() > MOST_OPEN) {
      var eldest = open.values().iterator();
      OpenSegment unused = eldest.next();
      eldest.remove();
      unused.close();
    }
    return segment;
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      open.values().forEach(closer::register);
      open.clear();
    }
  }
}
