"""`make bench`: prints the table of docs/performance.md. Name benchmarks to run only those."""

import sys

from tests.benchmarks import experiments, launching, lessons, loops, networks, pictures, releases, window

BENCHMARKS = [
    loops.against_scikit_learn,
    loops.penalties_and_schedules,
    loops.wide_epoch,
    loops.bgd_epoch,
    loops.homework_bgd,
    networks.networks,
    experiments.repeats,
    loops.reading,
    loops.encoding,
    loops.animation,
    window.unthrottled,
    window.frames,
    releases.frames_beside_the_release,
    pictures.sixty_thousand_pictures,
    window.plot_items,
    window.answers,
    window.stalls,
    window.seeking,
    lessons.scrubbing,
    lessons.logging_a_loop,
    launching.start_up,
    launching.first_update,
    launching.first_homework,
    launching.scaling,
]

missed = 0
print("| What | Measured | Target |\n|---|---|---|")
for benchmark in BENCHMARKS:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        for row in benchmark():
            print(f"| {row.what} | {row.measured} | {row.target}{'' if row.holds else ' (missed)'} |", flush=True)
            missed += not row.holds
sys.exit(bool(missed))
