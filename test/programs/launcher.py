"""A layer that takes the keyboard, as a launcher does. Its argument is its namespace."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("GtkLayerShell", "0.1")
from gi.repository import Gtk, GtkLayerShell

window = Gtk.Window()
window.set_size_request(300, 100)
GtkLayerShell.init_for_window(window)
GtkLayerShell.set_namespace(window, sys.argv[1])
GtkLayerShell.set_layer(window, GtkLayerShell.Layer.OVERLAY)
GtkLayerShell.set_keyboard_mode(window, GtkLayerShell.KeyboardMode.EXCLUSIVE)
window.show_all()
Gtk.main()
