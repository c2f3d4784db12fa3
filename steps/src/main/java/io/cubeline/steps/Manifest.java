package io.cubeline.steps;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The record of the attempt that won a step. Later steps read only what it lists.
 *
 * @param attempt the name of its folders
 * @param inputs the attempts whose manifests it read
 */
record Manifest(
    String attempt,
    List<String> inputs,
    Instant started,
    Duration time,
    List<String> jobIds,
    long rows,
    long bytes,
    StepOutput output) {}
