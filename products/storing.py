"""Write a study's runs."""

import numpy as np

from products.inserting import insert_rows
from products.models.studies import QuickEncoder, Run, Study
from products.reading import Table
from products.reading.grid import Progress

BATCH_CELLS = 100_000
_json = QuickEncoder().encode


def store_runs(study: Study, table: Table, wanted: np.ndarray, progress: Progress) -> None:
    """Store the table's runs for which `wanted` is true."""
    step = BATCH_CELLS // max(len(study.columns), 20)
    for start in range(0, len(table.frame), step):
        block = np.ascontiguousarray(table.frame.iloc[start : start + step].to_numpy())
        runs = [
            {
                "study_id": study.pk,
                "number": position + 1,
                "failed": position in table.failures,
                "remark": table.failures.get(position, ""),
                "exclusion": "",
                "withheld": _json(table.withheld.get(position, {})),
                "values": _json(values),
            }
            for position, values in enumerate(block, start)
            if wanted[position]
        ]
        if runs:
            insert_rows(Run._meta.db_table, list(runs[0]), (run.values() for run in runs))
        progress(start / len(table.frame))
