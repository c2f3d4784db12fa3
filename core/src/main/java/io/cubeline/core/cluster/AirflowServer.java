package io.cubeline.core.cluster;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An Airflow to deploy to and to start runs in.
 *
 * @param url of its web page, with no slash at the end
 * @param dags its DAG folder, or null if this machine cannot write there
 */
public record AirflowServer(String url, String user, Secret password, @Nullable Path dags) {}
