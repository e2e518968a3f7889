"""The check that every test at the windows ends with."""

from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from tests.support.at_the_windows import stray_windows


def test_a_widget_shown_before_it_has_a_parent_is_noticed(qapp, monkeypatch):
    strays, window = stray_windows(monkeypatch), QWidget(windowTitle="Kith")
    window.show()
    QLabel(window).show()
    QLabel().setVisible(False)
    assert strays == []

    QLabel().show()
    QPushButton().setVisible(True)
    QWidget().setHidden(False)
    assert {each.partition("(")[0].rpartition(".")[2] for each in strays} == {"QLabel", "QPushButton", "QWidget"}
