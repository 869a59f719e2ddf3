"""A GTK window that logs the input it receives, one line of JSON for each event.

Usage: probe.py APP_ID LOG canvas|text
The canvas is red, green, blue and white by quarters; a click on it with the middle button turns the red quarter yellow.
"""

import json
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk

app_id, path, kind = sys.argv[1:]
GLib.set_prgname(app_id)
log = open(path, "w")
MODIFIERS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64}


def record(**fields):
    print(json.dumps(fields), file=log, flush=True)


def held(event):
    return [name for name, mask in MODIFIERS.items() if event.state & mask]


def on_key(_, event):
    down = event.type == Gdk.EventType.KEY_PRESS
    record(type="press" if down else "release", key=Gdk.keyval_name(event.keyval), code=event.hardware_keycode - 8, held=held(event))
    return kind == "canvas"


def on_button(_, event):
    record(type=event.type.value_nick, button=event.button, x=int(event.x), y=int(event.y), held=held(event))
    if event.button == 2:
        paint(quarters[0], "yellow")
    return True


def on_scroll(_, event):
    record(type="scroll", direction=event.direction.value_nick)
    return True


def paint(widget, colour):
    style = Gtk.CssProvider()
    style.load_from_data(f"* {{ background: {colour}; }}".encode())
    widget.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)


window = Gtk.Window(title=app_id, decorated=False, default_width=600, default_height=400)
window.connect("key-press-event", on_key)
window.connect("key-release-event", on_key)
window.connect("destroy", Gtk.main_quit)
if kind == "text":
    view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
    view.get_buffer().connect("insert-text", lambda _, __, text, ___: record(type="text", text=text))
    scroller = Gtk.ScrolledWindow()
    scroller.add(view)
    window.add(scroller)
else:
    canvas = Gtk.EventBox()
    canvas.add_events(Gdk.EventMask.SCROLL_MASK | Gdk.EventMask.POINTER_MOTION_MASK)
    canvas.connect("button-press-event", on_button)
    canvas.connect("button-release-event", on_button)
    canvas.connect("scroll-event", on_scroll)
    canvas.connect("motion-notify-event", lambda _, event: record(type="motion", x=int(event.x), y=int(event.y)))
    grid = Gtk.Grid(row_homogeneous=True, column_homogeneous=True)
    quarters = [Gtk.Box() for _ in range(4)]
    for index, colour in enumerate(["#f00", "#0f0", "#00f", "#fff"]):
        paint(quarters[index], colour)
        grid.attach(quarters[index], index % 2, index // 2, 1, 1)
    canvas.add(grid)
    window.add(canvas)
window.show_all()
Gtk.main()
