package io.cubeline.jobs;

import static com.google.common.base.Preconditions.checkArgument;

import io.cubeline.core.storage.StoredFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A MapReduce job.
 *
 * @param spec a record that every task can read with {@link Task#spec}
 * @param splits a record for each mapper, which the input format opens
 * @param reducer null for a job without a shuffle
 * @param shuffleBytes about how much the mappers will emit, in all
 * @param seekedFiles what tasks read in many small pieces, and so should have on their own disks
 */
public record JobPlan(
    String name,
    Object spec,
    Class<? extends PlannedInputFormat<?, ?>> input,
    List<?> splits,
    Class<? extends BlockMapper<?>> mapper,
    @Nullable Class<? extends BlockReducer> reducer,
    int reducers,
    long shuffleBytes,
    List<StoredFile> seekedFiles) {
  public JobPlan {
    seekedFiles = List.copyOf(seekedFiles);
    splits = List.copyOf(splits);
    checkArgument(!splits.isEmpty(), "%s has no input", name);
    checkArgument((reducer == null) == (reducers == 0), "%s has %s reducers", name, reducers);
  }

  public JobPlan(
      String name,
      Object spec,
      Class<? extends PlannedInputFormat<?, ?>> input,
      List<?> splits,
      Class<? extends BlockMapper<?>> mapper,
      @Nullable Class<? extends BlockReducer> reducer,
      int reducers,
      long shuffleBytes) {
    this(name, spec, input, splits, mapper, reducer, reducers, shuffleBytes, List.of());
  }
}
