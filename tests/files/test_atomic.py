import os

from perceptron_gui.files.atomic import replacing


def test_writing_a_file_clears_only_its_own_old_leftovers(tmp_path):
    old, live, others = ".a[1].csv.0123abcd.part", ".a[1].csv.4567abcd.part", ".b.csv.0123abcd.part"
    for name in (old, live, others):
        (tmp_path / name).touch()
    for name in (old, others):
        os.utime(tmp_path / name, (1e9, 1e9))
    with replacing(tmp_path / "a[1].csv") as file:
        file.write(b"new")
    assert {path.name for path in tmp_path.iterdir()} == {"a[1].csv", live, others}
