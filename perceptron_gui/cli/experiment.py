"""`perceptron-gui experiment`: train many times, and report the statistics."""

from argparse import Namespace
from pathlib import Path

from perceptron_gui.api.experimenting import Experiment
from perceptron_gui.cli import options
from perceptron_gui.cli.common import Attempts, check_outputs, print_json, training_data_of
from perceptron_gui.cli.streams import printing, warn
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.experiments.design import OPTIONS
from perceptron_gui.core.settings import SPECS, flag
from perceptron_gui.core.support import SettingError
from perceptron_gui.experiments.planning import Sweep, model_to_read, plan, sweep_of
from perceptron_gui.files.experiment import check_figure_suffix
from perceptron_gui.files.project import SUFFIX

_NOT_OF_A_FILE = {"generate", "vary", "bias_variance", "json", "output", "plot", "plot_of", *OPTIONS, *SPECS}


def run(arguments: Namespace) -> int:
    sweep = sweep_of(text.partition("=")[::2] for text in arguments.vary or ())
    check_outputs([arguments.file, arguments.test_file], [arguments.output, arguments.plot])
    if arguments.plot:
        check_figure_suffix(arguments.plot)
    given = {name: getattr(arguments, name) for name in (*OPTIONS, *SPECS)}
    design = plan(_source(arguments, sweep), given, sweep)
    if design.repeats > 1 and not design.repeats_can_differ:
        warn(["Nothing is left to chance, so every repeat is the same. A test share or folds would make them differ."])
    made = Experiment(design, arguments.bias_variance)

    attempt = Attempts()
    with attempt.to("print the result"), printing():
        if arguments.json:
            print_json({"groups": made.groups})
        else:
            print(made)
    if arguments.output:
        with attempt.to("write the runs"):
            made.save(arguments.output)
    if arguments.plot:
        with attempt.to("draw the figure"):
            made.save_plot(arguments.plot, arguments.plot_of)
    return int(attempt.failed)


def _source(arguments: Namespace, sweep: Sweep) -> Dataset | str:
    if (arguments.file is None) == (arguments.generate is None):
        raise SettingError("Give either a FILE or --generate KIND.")
    if arguments.file is None:
        parser = options.experiment()
        for name, value in vars(arguments).items():
            if name not in _NOT_OF_A_FILE and value is not parser.get_default(name):
                raise SettingError(f"{flag(name)} applies only to a file, and not to generated data.")
        return str(arguments.generate)
    if Path(arguments.file).suffix.lower() == SUFFIX:
        raise SettingError("An experiment takes a table. For a project, use Train > Experiment in the window.")
    return training_data_of(arguments, model_to_read(arguments.model, sweep))
