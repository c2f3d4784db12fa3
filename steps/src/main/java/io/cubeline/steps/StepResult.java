package io.cubeline.steps;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a step ended.
 *
 * @param rows what it wrote: flat rows, dictionary values or cuboid rows
 * @param note why it had nothing to do, or null if it worked
 */
public record StepResult(long rows, long bytes, Duration time, @Nullable String note) {}
