"""A desktop notification server that prints what it is asked to show. It needs python3-dbus and python3-gi."""

import json

import dbus.mainloop.glib
import dbus.service
from gi.repository import GLib

NAME = "org.freedesktop.Notifications"


class Server(dbus.service.Object):
    @dbus.service.method(NAME, in_signature="susssasa{sv}i", out_signature="u")
    def Notify(self, _app, _replaces, _icon, title, body, _actions, _hints, _timeout):
        print(json.dumps({"title": title, "body": body}), flush=True)
        return 1

    @dbus.service.method(NAME, out_signature="ssss")
    def GetServerInformation(self):
        return "test", "hookwright", "1", "1.2"

    @dbus.service.method(NAME, out_signature="as")
    def GetCapabilities(self):
        return ["body", "body-markup"]


dbus.mainloop.glib.DBusGMainLoop(set_as_default=True)
server = Server(dbus.service.BusName(NAME, dbus.SessionBus()), "/org/freedesktop/Notifications")
print("ready", flush=True)
GLib.MainLoop().run()
