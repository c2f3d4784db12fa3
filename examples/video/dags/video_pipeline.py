"""An author's own DAG, with the cube's build as one task group among its tasks.

Pause the rendered DAG, or give the cube `schedule: none`, so that the day is not built twice.
"""

import pendulum
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG

from cubeline_video_events_local import ZONE, build_group

with DAG(
    dag_id="video_pipeline",
    schedule="0 1 * * *",
    start_date=pendulum.datetime(2024, 1, 1, tz=ZONE),
    catchup=False,
):
    export_events = EmptyOperator(task_id="export-events")
    refresh_reports = EmptyOperator(task_id="refresh-reports")

    export_events >> build_group(retries=5) >> refresh_reports
