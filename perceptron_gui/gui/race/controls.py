"""Where the transport and its keys send their commands."""

from perceptron_gui.gui.race.racing import Racing
from perceptron_gui.gui.state.playback import Playback


class Controls:
    """The one transport: each command goes to the race while there is one, and otherwise to the run."""

    def __init__(self, playback: Playback, racing: Racing) -> None:
        self._playback, self._racing = playback, racing

    @property
    def target(self) -> Playback | Racing:
        return self._racing if self._racing.is_on else self._playback

    def toggle(self) -> None:
        self.target.toggle()

    def reset(self) -> None:
        self.target.reset()

    def step(self, steps: int) -> None:
        self.target.step(steps)

    def step_epoch(self) -> None:
        self.target.step_epoch()

    def seek(self, moment: int) -> None:
        self.target.seek(moment)

    def seek_end(self) -> None:
        self.target.seek_end()

    def set_speed(self, speed: float | None) -> None:
        self._playback.set_speed(speed)
        self._racing.set_speed(speed)
