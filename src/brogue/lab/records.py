"""A study as plain data: one record for each method."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from brogue.lab.breakdown import breakdown
from brogue.lab.intervals import Interval
from brogue.lab.study import Assessment, Study


def study_records(study: Study, columns: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Each record stands alone, with its protocol and warnings. `columns` add breakdowns."""
    context = {
        "protocol": study.protocol.name,
        "leaky": study.protocol.leak is not None,
        "shuffled_labels": study.shuffled,
        "speakers_known": all(each.speaker for each in study.corpus.recordings),
        "line": study.line and asdict(study.line),
        "seed": study.seed,
        "warnings": study.warnings,
    }
    return [
        {
            "method": each.method,
            "features": each.features,
            **(
                _figures(each, study, columns)
                if isinstance(each, Assessment)
                else {"error": each.error}
            ),
            **context,
        }
        for each in study.results
    ]


def _figures(assessment: Assessment, study: Study, columns: Sequence[str]) -> dict[str, Any]:
    accuracy, tested = assessment.accuracy, assessment.whole
    return {
        "balanced_accuracy": round(accuracy.value, 4),
        "interval": [round(accuracy.low, 4), round(accuracy.high, 4)],
        "chance": round(study.chance, 4),
        "rank": 1 + sum(other.accuracy.value > accuracy.value for other in study.ranking),
        "against_best": _rounded(assessment.lead_over(study.ranking[0])),
        "calibration_error": _rounded(assessment.calibration_error),
        "unsure": round(assessment.unsure, 4),
        "classes": assessment.classes,
        "recall": {label: round(share, 4) for label, share in assessment.recall.items()},
        "confusion": assessment.confusion.tolist(),
        "by_seconds": {f"{n:g}": _rounded(each) for n, each in assessment.by_seconds.items()},
        "by_column": {
            column: {
                group.name: _rounded(group.accuracy) for group in breakdown(assessment, column)
            }
            for column in columns
        },
        "recordings": tested.recording_count,
        "speakers": tested.speaker_count,
        "tuned_settings": assessment.settings,
        "train_seconds": assessment.train_seconds and round(assessment.train_seconds, 3),
        "predict_ms_per_second": round(1000 * assessment.predict_cost, 3),
    }


def _rounded(interval: Interval) -> dict[str, float]:
    return {name: round(number, 4) for name, number in asdict(interval).items()}
