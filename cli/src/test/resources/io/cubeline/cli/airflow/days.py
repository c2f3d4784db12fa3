"""Has Airflow import a folder of DAGs, and prints as JSON the days that their runs would build.

Arguments: the folder, the file to write, and the dates around which to look.
"""

import json
import sys
from types import SimpleNamespace

import pendulum
from airflow.models.dagbag import DagBag
from airflow.timetables.base import TimeRestriction


def day(dag, logical_date, interval, run_after, conf=None):
    # Tasks get their dates in UTC.
    run = SimpleNamespace(
        conf=conf,
        logical_date=logical_date and logical_date.in_timezone("UTC"),
        data_interval_start=interval and interval.start.in_timezone("UTC"),
        data_interval_end=interval and interval.end.in_timezone("UTC"),
        run_after=run_after.in_timezone("UTC"),
    )
    return dag.get_task("prepare").day_to_build({"dag_run": run})


def scheduled(dag, earliest, count):
    """The first runs that the timetable gives the scheduler, or a backfill, from an instant on."""
    runs, interval = [], None
    for _ in range(count):
        info = dag.timetable.next_dagrun_info(
            last_automated_data_interval=interval,
            restriction=TimeRestriction(earliest, None, catchup=True),
        )
        interval = info.data_interval
        runs.append(
            {
                "due": info.run_after.in_timezone(dag.timezone).to_date_string(),
                "day": day(dag, info.logical_date, interval, info.run_after),
            }
        )
    return runs


def around(dag, date):
    midnight = pendulum.parse(date, tz=dag.timezone)
    instants = [midnight, midnight.set(hour=12), midnight.set(hour=23, minute=59)]
    infer = dag.timetable.infer_manual_data_interval
    much_later = midnight.add(years=1)
    return {
        "scheduled": scheduled(dag, midnight.subtract(days=3), 5),
        "manual": [day(dag, at, infer(run_after=at), much_later) for at in instants]
        + [day(dag, None, None, at) for at in instants],
        "asked": day(dag, midnight, infer(run_after=midnight), midnight, {"day": "2020-02-29"}),
    }


folder, output, *dates = sys.argv[1:]
sys.path.insert(0, folder)
bag = DagBag(folder, include_examples=False)
report = {"errors": bag.import_errors, "dags": {}}
for name, dag in bag.dags.items():
    report["dags"][name] = found = {
        "after": {task.task_id: sorted(task.upstream_task_ids) for task in dag.tasks},
        "owners": sorted({task.owner for task in dag.tasks}),
    }
    if name.startswith("cubeline_days_"):
        found["first"] = scheduled(dag, dag.start_date, 1)[0]["day"]
        found.update({date: around(dag, date) for date in dates})
with open(output, "w", encoding="utf-8") as file:
    json.dump(report, file)
