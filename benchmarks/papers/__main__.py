"""Rerun the papers' experiments into docs/papers.md. A stopped run resumes where it was."""

import argparse
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.papers import bird, controls, pairs, sweeps
from benchmarks.papers.bench import DRAWN_SPEAKERS, Bench
from benchmarks.papers.page import Section, prose, table
from brogue.errors import BrogueError
from brogue.lab.workers import Workers

POOL = 60  # speakers of each accent at most, which bounds the encoder's work
PAGE = Path(__file__).parents[2] / "docs" / "papers.md"


def page(sections: list[Section], bench: Bench) -> str:
    labels = [each.accent for each in bench.corpus.recordings]
    pool = ", ".join(f"{labels.count(label)} {label.title()}" for label in sorted(set(labels)))
    claims = (vars(claim).values() for section in sections for claim in section.claims)
    parts = [
        "# The papers' experiments, rerun",
        prose("""`make papers` writes this page, in about 20 minutes on two cores of an AMD EPYC
            (Zen 5). It reruns the experiments of Ullah's thesis (2009) and of Bird et al. (2019)
            on the Speech Accent Archive (S. Weinberger, George Mason University).
            [methods.md](methods.md) describes the methods."""),
        prose(f"""**This copy of the Archive is 8 kHz Opus, where the thesis's was 16 kHz.** Unless
            a section says otherwise, each repeat draws {DRAWN_SPEAKERS} speakers of each accent
            from a pool of {pool}, trains on half and tests on the other half. Everyone reads the
            same paragraph, so nothing here speaks for other sentences. Default settings were
            chosen on the corpus's `train` rows, which make up most of the pool."""),
        prose("""Figures are balanced accuracy in percent, with 95% intervals that resample test
            speakers. Differences are paired."""),
        "## Which claims hold",
        prose("""A difference holds if its interval is above zero, is reversed if it is below, and
            is otherwise not shown. No allowance is made for the number of comparisons."""),
        table(["Claim", "Measured", "Verdict"], claims),
        *(part for section in sections for part in (f"## {section.title}", *section.parts)),
    ]
    return "\n\n".join(parts) + "\n"


def show_progress(title: str, done: int, total: int) -> None:
    if done == 0:
        print(f"{title}: {total} to do", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--out", type=Path, default=PAGE)
    arguments = parser.parse_args()
    with Workers(progress=show_progress) as workers, threadpool_limits(1):
        thesis = Bench(arguments.data, ("arabic", *pairs.RIVALS), POOL, workers)
        sections = [
            pairs.clean_line(thesis),
            pairs.noisy_line(thesis),
            sweeps.features_and_sizes(thesis),
            sweeps.stages(thesis),
            sweeps.speaker_dependent(thesis),
            bird.classifiers(Bench(arguments.data, bird.ACCENTS, bird.SPEAKERS, workers)),
            controls.every_method(thesis),
        ]
    arguments.out.write_text(page(sections, thesis), encoding="utf-8")
    print(f"Wrote {arguments.out}")


if __name__ == "__main__":
    try:
        main()
    except BrogueError as error:
        sys.exit(f"error: {error}")
