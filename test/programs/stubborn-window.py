"""A GTK window that will not close or shrink.

Usage: stubborn-window.py dialog|silent|family|framed
With `dialog` a close raises "Save changes?", `family` opens two more windows, and `framed` draws its own frame.
"""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

mode = sys.argv[1]


def refuse(window, _event):
    if mode == "dialog":
        Gtk.MessageDialog(transient_for=window, title="Save changes?", buttons=Gtk.ButtonsType.YES_NO).present()
    return True


GLib.set_prgname("stubborn")
for title in ["Draft", "Second", "Third"] if mode == "family" else ["Draft"]:
    window = Gtk.Window(title=title, width_request=500, height_request=400)
    if mode == "framed":
        window.set_titlebar(Gtk.HeaderBar(title=title))
    window.connect("delete-event", refuse)
    window.present()
Gtk.main()
