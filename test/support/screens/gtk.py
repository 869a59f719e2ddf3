"""Fills the screen with GTK controls labelled with the given words, then writes each word's box to a JSON file."""

import itertools
import json
import re
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk, Pango

report, font, *vocabulary = sys.argv[1:]
supply = itertools.cycle(vocabulary)


def words(count):
    return " ".join(itertools.islice(supply, count))


def styled(widget, name):
    widget.get_style_context().add_class(name)
    return widget


def box(orientation, *children):
    made = Gtk.Box(orientation=orientation, spacing=8, margin=4)
    for child in children:
        made.add(child)
    return made


def column():
    menus, tabs, rows = Gtk.MenuBar(), Gtk.Notebook(), Gtk.ListBox()
    for count in (1, 1, 2):
        menus.add(Gtk.MenuItem(label=words(1)))
        tabs.append_page(Gtk.Box(), Gtk.Label(label=words(count)))
        icon = Gtk.Image.new_from_icon_name("folder-symbolic", Gtk.IconSize.MENU)
        rows.add(box(Gtk.Orientation.HORIZONTAL, icon, Gtk.Label(label=words(count + 1)), Gtk.Switch()))
    rows.select_row(rows.get_row_at_index(1))
    buttons = [styled(Gtk.Button(label=words(1)), name) for name in ("text", "suggested-action", "destructive-action")]
    return box(
        Gtk.Orientation.VERTICAL,
        menus,
        tabs,
        rows,
        box(Gtk.Orientation.HORIZONTAL, *buttons),
        Gtk.Button(label=words(2), sensitive=False),
        Gtk.CheckButton(label=words(3), active=True),
        Gtk.RadioButton(label=words(2)),
        Gtk.LinkButton(label=words(2), uri="about:blank"),
        Gtk.Frame(label=words(2), child=Gtk.Label(label=words(16), wrap=True, max_width_chars=30)),
        styled(Gtk.Label(label=words(4)), "dim-label"),
    )


def collect(widget, found):
    if isinstance(widget, Gtk.Container):
        widget.forall(collect, found)
    if not isinstance(widget, Gtk.Label) or not widget.get_mapped():
        return
    area, (across, down) = widget.get_allocation(), widget.get_layout_offsets()
    left, top = widget.translate_coordinates(window, across - area.x, down - area.y)
    for word in re.finditer(r"\S+", widget.get_text()):
        first, last = (widget.get_layout().index_to_pos(index) for index in (word.start(), word.end() - 1))
        x, y, width, height = (n // Pango.SCALE for n in (first.x, first.y, last.x + last.width - first.x, first.height))
        if left + x + width <= window.get_allocated_width() and top + y + height <= window.get_allocated_height():
            found.append({"text": word.group(), "x": left + x, "y": top + y, "width": width, "height": height})


def write_report():
    found = []
    collect(window, found)
    GLib.file_set_contents(report, json.dumps(found).encode())


Gtk.Settings.get_default().set_property("gtk-font-name", font)
window = Gtk.Window(decorated=False)
window.add(Gtk.ScrolledWindow(child=box(Gtk.Orientation.HORIZONTAL, column(), column(), column())))
window.connect_after("size-allocate", lambda *_: GLib.idle_add(write_report))
window.show_all()
Gtk.main()
