package io.cubeline.query.scan;

import io.cubeline.core.block.RowBlock;
import java.io.IOException;

/** Takes rows whose keys are sorted and distinct within each block. */
@FunctionalInterface
interface BlockSink {
  void add(RowBlock block) throws IOException;
}
