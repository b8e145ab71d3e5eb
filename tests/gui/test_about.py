import sys


def test_about_names_qts_licence_and_offers_no_texts_that_it_lacks(user):
    user.menu("about")
    assert "LGPL" in user.dialog.text()
    assert [button.text() for button in user.dialog.buttons()] == ["Close"]
    user.answer("Close")


def test_about_leads_to_a_bundles_licences(user, tmp_path, monkeypatch):
    texts = {"numpy/LICENSE.txt": b"<b>BSD</b> \xa9", "Qt/NOTICE.txt": b"The offer", "README.txt": b"The list"}
    for name, text in texts.items():
        (tmp_path / "licences" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "licences" / name).write_bytes(text)
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    user.menu("about")
    user.answer("Licences")
    dialog = user.dialog
    assert dialog.text.toPlainText() == "The list"
    user.pick(dialog.files, "Qt/NOTICE.txt")
    assert dialog.text.toPlainText() == "The offer"
    user.pick(dialog.files, "numpy/LICENSE.txt")
    assert dialog.text.toPlainText().startswith("<b>BSD</b>")
    user.press(dialog.ok)
