"""A real Qt form that prints what it holds, as a line of JSON, whenever a button is clicked."""

import json

from PyQt6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLineEdit, QPushButton, QWidget

application = QApplication([])
window = QWidget(windowTitle="Order form")
name = QLineEdit()
password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
subscribe = QCheckBox("Subscribe")
save = QPushButton("Save")


def saved():
    state = {"name": name.text(), "password": password.text(), "subscribe": subscribe.isChecked(), "clicks": ["Save"]}
    print(json.dumps(state), flush=True)


save.clicked.connect(saved)
form = QFormLayout(window)
form.addRow("Name", name)
form.addRow("Password", password)
form.addRow(subscribe, save)
window.show()
application.exec()
