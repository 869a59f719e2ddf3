"""A real GTK form that prints what it holds, as a line of JSON, whenever that changes.

Usage: gtk-form.py 3|4 [--header-bar] [--controls N] [--spinner] [--answer-ms N]
SIGUSR1 adds a space to the name.
"""

import argparse
import json
import signal

import gi

parser = argparse.ArgumentParser()
parser.add_argument("version", choices=["3", "4"])
parser.add_argument("--header-bar", action="store_true")
parser.add_argument("--spinner", action="store_true")
parser.add_argument("--controls", type=int, default=0)
parser.add_argument("--answer-ms", type=int, default=0)
options = parser.parse_args()
gi.require_version("Gtk", f"{options.version}.0")
from gi.repository import GLib, Gtk

GTK3 = options.version == "3"
clicks = []


def put(parent, child):
    if GTK3:
        parent.add(child)
    elif isinstance(parent, Gtk.Box):
        parent.append(child)
    else:
        parent.set_child(child)
    return child


def report(*_):
    state = {
        "name": name.get_text(),
        "email": email.get_text(),
        "password": password.get_text(),
        "subscribe": subscribe.get_active(),
        "size": size.get_active_text(),
        "copies": copies.get_value_as_int(),
        "clicks": clicks,
    }
    print(json.dumps(state), flush=True)


def button(label, action=lambda: None):
    def clicked(_):
        clicks.append(label)
        action()
        report()

    widget = Gtk.Button(label=label)
    widget.connect("clicked", clicked)
    return widget


def field(label, widget, event="changed"):
    row = put(page, Gtk.Box(spacing=8))
    put(row, Gtk.Label(label=label, width_chars=10, xalign=0)).set_mnemonic_widget(widget)
    widget.connect(event, report)
    return put(row, widget)


def save():
    GLib.timeout_add(options.answer_ms, lambda: status.set_text(f"Saved {name.get_text()}"))


def ask():
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Clear the form?", buttons=Gtk.ButtonsType.YES_NO)

    def answered(_, response):
        if response == Gtk.ResponseType.YES:
            name.set_text("")
        dialog.destroy()

    dialog.connect("response", answered)
    dialog.present()


GLib.set_prgname("gtk-form")
window = Gtk.Window(title="Order form", default_width=520, default_height=420)
if options.header_bar:
    window.set_titlebar(Gtk.HeaderBar(title="Order form") if GTK3 else Gtk.HeaderBar())
page = put(window, Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6, margin_start=12, margin_top=12))
name = field("Name", Gtk.Entry())
email = field("Email", Gtk.Entry())
password = field("Password", Gtk.Entry(visibility=False))
copies = field("Copies", Gtk.SpinButton.new_with_range(1, 99, 1), "value-changed")
size = field("Size", Gtk.ComboBoxText())
subscribe = put(page, Gtk.CheckButton(label="Subscribe", halign=Gtk.Align.START))
subscribe.connect("toggled", report)
for choice in ["Small", "Medium", "Large"]:
    size.append_text(choice)

actions = put(page, Gtk.Box(spacing=8))
put(actions, button("Save", save))
put(actions, button("Clear", ask))
put(actions, button("Hide", lambda: draft.set_visible(False)))
put(actions, button("Rename", lambda: draft.set_label("Delete all")))
put(actions, button("Print")).set_sensitive(False)
draft = put(actions, button("Keep draft"))
status = put(page, Gtk.Label(label="Not saved", xalign=0))
if options.spinner:
    put(page, Gtk.Spinner(width_request=32, height_request=32)).start()

grid = Gtk.Grid()
for index in range(options.controls):
    grid.attach(button(f"Item {index}"), index % 15, index // 15, 1, 1)
put(put(page, Gtk.ScrolledWindow(vexpand=True)), grid)

size.set_active(0)
GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, lambda: name.get_buffer().insert_text(name.get_text_length(), " ", 1))
window.connect("destroy" if GTK3 else "close-request", lambda *_: loop.quit())
if GTK3:
    window.show_all()
window.present()
loop = GLib.MainLoop()
loop.run()
