"""What an X display shows, read straight from the server."""

import select
from contextlib import suppress

from Xlib import XK, X, display, error

TRAY_WIDTH, TRAY_HEIGHT = 160, 32


class XScreen:
    def __init__(self, name):
        self.server = display.Display(name)
        self.root = self.server.screen().root

    def close(self):
        self.server.close()

    def in_tray(self, colour):
        """Where the test desktop's tray shows that #rrggbb, or None."""
        left = self.root.get_geometry().width - TRAY_WIDTH
        pixels = self.root.get_image(left, 0, TRAY_WIDTH, TRAY_HEIGHT, X.ZPixmap, 0xFFFFFFFF).data
        place = pixels.find(bytes.fromhex(colour[1:])[::-1])
        return None if place < 0 else (left + place // 4 % TRAY_WIDTH, place // 4 // TRAY_WIDTH)

    def focused_title(self):
        window = self.server.get_input_focus().focus
        with suppress(error.XError):
            return "" if isinstance(window, int) else window.get_wm_name() or ""
        return ""

    def shows_menu(self):
        """A menu is the one kind of window that bypasses the window manager and has Kith's class."""
        for window in self.root.query_tree().children:
            with suppress(error.XError):
                state, kind = window.get_attributes(), window.get_wm_class() or ()
                if state.override_redirect and state.map_state == X.IsViewable and "Kith" in kind:
                    return True
        return False

    def grab_ctrl_alt_space(self):
        """As another program would."""
        space = self.server.keysym_to_keycode(XK.XK_space)
        self.root.grab_key(space, X.ControlMask | X.Mod1Mask, False, X.GrabModeAsync, X.GrabModeAsync)
        self.server.sync()

    def keyboard_is_grabbed(self):
        """The server serves nobody else meanwhile, so that asking spoils no program's own grab."""
        self.server.grab_server()
        outcome = self.root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        self.server.ungrab_keyboard(X.CurrentTime)
        self.server.ungrab_server()
        self.server.sync()
        return outcome == X.AlreadyGrabbed

    def listen_for_requests(self):
        self.root.change_attributes(event_mask=X.StructureNotifyMask | X.SubstructureNotifyMask)
        self.server.sync()

    def asked_for_the_focus(self):
        """The titles of the windows for which the window manager has been asked, since the last time."""
        request, titles = self.server.intern_atom("_NET_ACTIVE_WINDOW"), []
        self.server.sync()
        while self.server.pending_events():
            if (event := self.server.next_event()).type == X.ClientMessage and event.client_type == request:
                titles.append(event.window.get_wm_name())
        return titles

    def clipboard(self):
        """Its text, or "" if nobody has copied any."""
        clipboard, text = self.server.intern_atom("CLIPBOARD"), self.server.intern_atom("UTF8_STRING")
        window = self.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        window.convert_selection(clipboard, text, clipboard, X.CurrentTime)
        self.server.flush()
        while self.server.pending_events() or select.select([self.server], [], [], 20)[0]:
            if self.server.next_event().type == X.SelectionNotify:
                break
        found = window.get_full_property(clipboard, text)
        window.destroy()
        return found.value.decode() if found else ""

    def titles(self):
        """Of the windows that show."""
        listed = self.root.get_full_property(self.server.intern_atom("_NET_CLIENT_LIST"), X.AnyPropertyType)
        found = []
        for number in listed.value:
            with suppress(error.XError):
                found.append(self.server.create_resource_object("window", number).get_wm_name())
        return found
