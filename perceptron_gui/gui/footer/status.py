"""The status line: a message, buttons for suggested fixes, and the progress of background jobs."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QSizePolicy

from perceptron_gui.core.jit.loops import is_compiling
from perceptron_gui.core.support.text import count
from perceptron_gui.core.timeline.run import is_large
from perceptron_gui.explain.verdict import Verdict
from perceptron_gui.gui.state.context import Context
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import button, clear, coloured, framed, label, row, tooltip
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import report

_OUTCOMES = {
    "converged": ("✓", theme.GOOD),
    "stalled": ("■", theme.WARNING),
    "limit": ("■", theme.WARNING),
    "diverged": ("✕", theme.WRONG),
}


class StatusBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._context = context
        self._notice: tuple[str, bool] | None = None  # a passing message, and whether it is an error
        self._verdict: Verdict | None = None
        self.text = ""
        self.fixes: dict[str, QPushButton] = {}
        self._offers: dict[str, Callable[[], object]] = {}
        self._label = label(wrap=True, rich=True)
        self._label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._buttons = row()
        self._job_label, self._bar = label(style="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", "Stop this, and leave everything as it was.", self._cancel, "small")
        self._progress = framed(row(self._job_label, self._bar, self.cancel))
        self.warning = label(rich=True)
        layout = row(self._label, self._buttons, self.warning, self._progress, margins=(14, 2, 14, 1))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._progress.hide()
        self.warning.hide()
        self._ticker = QTimer(self, interval=120)  # the delay keeps quick jobs from flashing a progress bar
        self._ticker.timeout.connect(self._show_progress)
        context.jobs.changed.connect(self._jobs_changed)
        context.playback.commanded.connect(self._ticker.start)  # it may be a long seek
        context.watch(self.refresh)
        context.informed.connect(partial(self._show_notice, False))
        context.refused.connect(partial(self._show_notice, True))
        for signal in (context.document.edited, context.document.replaced, context.playback.commanded):
            signal.connect(self._forget_notice)
        context.racing.commanded.connect(self._forget_notice)
        context.racing.changed.connect(self.refresh)
        self.refresh()

    def show_autosave_failure(self, cause: str) -> None:
        """Keep a warning beside the messages, until this is called with no cause."""
        self.warning.setToolTip(tooltip(cause))
        self.warning.setVisible(bool(cause))

    def _show_notice(self, is_error: bool, text: str) -> None:
        self._notice = text, is_error
        self.refresh()

    def _forget_notice(self) -> None:
        self._notice = None
        self.refresh()

    def _jobs_changed(self) -> None:
        if not self._context.jobs.shown and self._context.playback.seek_progress is None:
            self._progress.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _show_progress(self) -> None:
        job, playback = self._context.jobs.shown, self._context.playback
        sought = playback.seek_progress
        if job:
            self._job_label.setText(job.label + "…")
            self._bar.setMaximum(100 if job.progress else 0)
            self._bar.setValue(int(100 * job.progress))
        elif sought is not None:
            self._job_label.setText("Going to the update…")
            self._bar.setMaximum(100)
            self._bar.setValue(int(100 * sought))
        elif playback.settled:
            self._ticker.stop()
        self._progress.setVisible(job is not None or sought is not None)

    def _cancel(self) -> None:
        if self._context.jobs.shown:
            self._context.jobs.cancel_shown()
        else:
            self._context.playback.cancel_seek()

    def refresh(self) -> None:
        self.setFixedHeight(round(44 * theme.look.zoom**1.6))  # fixed, so that long text cannot resize the plot
        self.warning.setText(coloured("Autosave failed: save your work", theme.WRONG))
        frame = self._context.playback.current
        verdict = frame.verdict if frame else None
        if verdict and verdict != self._verdict and self._notice and not self._notice[1]:
            self._notice = None  # how a run ended matters more than "Saved"
        self._verdict, self._offers = verdict, {}
        if self._notice:
            self.text, is_error = self._notice
            markup = coloured(self.text, theme.WRONG if is_error else theme.INK)
        elif self._context.racing.is_on:
            self.text = self._context.racing.text
            markup = html.escape(self.text)
        elif frame and frame.state.outcome and verdict:
            rest, (sign, ink) = self._after_headline(frame, verdict), _OUTCOMES[verdict.kind]
            self.text = f"{verdict.headline} {rest}"
            markup = f"<b>{coloured(f'{sign} {verdict.headline}', ink)}</b> {html.escape(rest)}"
        else:
            self.text = self._progress_text()
            markup = html.escape(self.text)
        self._label.setText(markup)
        self._label.setToolTip(tooltip(self.text))
        if list(self._offers) != list(self.fixes):
            clear(self._buttons)
            self.fixes = {
                name: button(
                    name,
                    "Do this now. Undo takes back a change of settings.",
                    partial(self._accept_offer, name),
                    "small",
                )
                for name in self._offers
            }
            for each in self.fixes.values():
                each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click removes it, so must not focus it
                self._buttons.addWidget(each)
                each.show()

    def _accept_offer(self, name: str) -> None:
        self._offers[name]()

    def _after_headline(self, frame: Frame, verdict: Verdict) -> str:
        """The verdict and advice for a run that has ended. Also fills `_offers` with the fixes to suggest."""
        diagnoser = self._context.diagnoser
        advice, found = diagnoser.advice, diagnoser.found
        chosen = self._at_threshold(frame)
        quality, remedies = ("", []) if chosen else (diagnoser.shortfall, diagnoser.remedies)
        self._offers |= {each.button: partial(self._fix, dict(each.changes)) for each in remedies}
        if diagnoser.awaits_request:
            self._offers["Diagnose"] = diagnoser.request
        for name, changes in advice.fixes.items() if advice else ():
            if not any(changes.keys() == each.changes.keys() for each in remedies):  # one button for each setting
                self._offers[name] = partial(self._fix, dict(changes))
        if found and found.widest is not None and not self._context.view.show_margin and len(frame.data.features) <= 2:
            self._offers["Show the widest margin"] = self._context.toggle_margin
        return " ".join(filter(None, (verdict.detail, quality, advice.text if advice else "", chosen)))

    def _at_threshold(self, frame: Frame) -> str:
        """How the weights do at the user's threshold, or "" if there is none."""
        model = self._context.predictor
        if model is None or model.threshold is None or frame.train is None or frame.state.outcome == "diverged":
            return ""
        return report.at_chosen_threshold(frame, model, self._context.ranker.rankings(frame))

    def _fix(self, changes: dict[str, object]) -> None:
        self._context.document.set_settings(changes)
        self._context.playback.play()

    def _progress_text(self) -> str:
        """What to say before and during a run."""
        playback = self._context.playback
        frame = playback.frame
        if (
            playback.playing
            and is_compiling()
            and (frame is None or (is_large(frame.problem) and not frame.state.updates))
        ):
            return "Compiling the training loops. That takes a few seconds, on the first launch only."
        if not len(playback.data):
            return "Click on the plot to place points, open a file, or try a sample."
        if frame is None:
            return playback.obstacle or "Preparing…"
        state = frame.state
        if frame.is_untrained_edit and not playback.playing:
            return "These weights were learnt before the points changed. Resume goes on from them; Reset starts anew."
        scaled = " Features are standardised for training." if frame.settings.scale else ""
        past = ""
        if frame.is_past:
            edits = count(len(frame.stretches) - 1 - frame.index, "edit")
            past = f" The points and settings are as they were {edits} ago."
        if not state.visits and not frame.head.updates:
            start = " to start from your weights" if isinstance(frame.settings.init, tuple) else ""
            return f"Ready{start}. Press Train, or Step for one update.{scaled}"
        stopped = "Rewound to" if state.updates < frame.head.updates else "Paused in"
        doing = "Training, in" if playback.playing or playback.catching_up else stopped
        text = f"{doing} epoch {max(1, state.epochs_begun):,}. Updates in this epoch: {state.epoch_updates:,}."
        if chosen := self._at_threshold(frame):
            text += f" {chosen}"
        elif frame.train and frame.train.score.wrong is not None and not frame.estimated:
            text += f" Points now misclassified: {frame.train.score.wrong:,}."
            if frame.ties:
                text += f" On the line, which training counts as a mistake: {frame.ties:,}."
        return text + past
