"""The ids of the menu actions. Code finds an action by its id, so that a label can be reworded freely."""

from enum import Enum, auto


class Action(Enum):
    """An action that appears once in the menus."""

    ABOUT = auto()
    ADD_CLASS = auto()
    CHECK_WORK = auto()
    CHOOSE_COLUMNS = auto()
    CLEAR_POINTS = auto()
    COPY_COMMAND = auto()
    COPY_EQUATION = auto()
    COPY_FIGURE = auto()
    COPY_HANDOUT = auto()
    COPY_LATEX = auto()
    DELETE_SELECTION = auto()
    END_RACE = auto()
    EXPORT_ANIMATION = auto()
    EXPORT_FIGURE = auto()
    EXPORT_POINTS = auto()
    EXPORT_PREDICTIONS = auto()
    EXPORT_UPDATES = auto()
    EXPORT_WEIGHTS = auto()
    FASTER = auto()
    FIT_VIEW = auto()
    GENERATE = auto()
    GO_TO_END = auto()
    GO_TO_START = auto()
    GO_TO_UPDATE = auto()
    HELP = auto()
    LOAD_WEIGHTS = auto()
    MARGIN_BAND = auto()
    NEW = auto()
    OPEN = auto()
    OPEN_TEST_POINTS = auto()
    PASTE_TABLE = auto()
    PIN_RUN = auto()
    PREDICT_THEN_REVEAL = auto()
    PRESENTATION = auto()
    QUIT = auto()
    RACE_METHODS = auto()
    RACE_SETTING = auto()
    REDO = auto()
    REMOVE_CLASS = auto()
    REMOVE_TEST_POINTS = auto()
    RENAME = auto()
    RESET = auto()
    SAVE = auto()
    SAVE_AS = auto()
    SELECT_ALL = auto()
    SELECT_NONE = auto()
    SLOWER = auto()
    STEP = auto()
    STEP_BACK = auto()
    STEP_EPOCH = auto()
    SWEEP_RATE = auto()
    TOGGLE_TABLE = auto()
    TRAIN_OR_PAUSE = auto()
    UNDO = auto()
    UNPIN_ALL = auto()
    WEIGHT_VECTOR = auto()
    WIDEST_MARGIN = auto()
    WRITE_NOTE = auto()
    ZOOM_IN = auto()
    ZOOM_OUT = auto()


class Group(Enum):
    """A list of similar actions. The id of each is the group and a name, such as `(Group.SAMPLE, "Iris")`."""

    EXAMPLE = auto()
    PAN = auto()
    PANEL = auto()
    PRESENTED = auto()
    SAMPLE = auto()
    THEME = auto()
    TOOL = auto()


ActionId = Action | tuple[Group, str]
