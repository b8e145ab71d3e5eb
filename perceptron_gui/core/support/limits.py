"""The stated limits. docs/formats.md lists them for users."""

FILE_BYTES = 2_000_000_000
ROWS = 20_000_000
COLUMNS = 10_000
CLASSES = 50
CATEGORIES = 50
# Beyond this, squares and their sums leave the range of a float.
MAGNITUDE = 1e100

# The kernel matrix holds rows x rows numbers: 200 MB here.
KERNEL_ROWS = 5_000
# The pocket scores every row after every update.
POCKET_ROWS = 20_000
# Newton's method solves for this many weights at once. The work grows with their cube.
NEWTON_WEIGHTS = 2_500
HIDDEN_LAYERS, HIDDEN_UNITS = 6, 256
# The sidebar lists this many starting weights. More would not fit a text field, and are slow to write out.
LISTED_WEIGHTS = 1_000
EXPANDED_FEATURES = 2_000
EXPANDED_CELLS = 250_000_000
PICTURE_PIXELS = 80_000_000  # of one file in a folder of pictures
