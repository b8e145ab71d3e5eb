from pathlib import Path

from PIL import Image

from tests.picture_files import digits, write_folder, write_idx


def test_weights_from_idx_read_a_folder_of_larger_pictures(command):
    images, labels = digits(300, 14)
    write_idx(Path(), images, labels)
    write_idx(Path(), images[:50], labels[:50], ("t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"))
    assert command("inspect train-images-idx3-ubyte.gz --json")[1]["image_shape"] == [14, 14]
    assert command("inspect li.csv --json")[1]["image_shape"] is None
    line = "train train-images-idx3-ubyte.gz --test-file t10k-images-idx3-ubyte -o w.json --json"
    status, found, _ = command(f"{line} --plot p.png --plot-of pictures")
    assert (status, found["test"]["rows"], found["test"]["accuracy"]) == (0, 50, 1)
    assert len(Image.open("p.png").getcolors(10**6)) > 200
    write_folder(Path("scans"), images[:10].repeat(3, axis=1).repeat(3, axis=2), labels[:10])
    lines = command("predict w.json scans")[1].splitlines()
    assert lines[0] == "file,label,prediction,score"
    assert sum(line.split(",")[1] == line.split(",")[2] for line in lines[1:]) >= 9


def test_the_figure_needs_pictures(command):
    status, _, error = command("train li.csv --plot p.png --plot-of pictures")
    assert (status, "--image-shape" in error) == (1, True)
