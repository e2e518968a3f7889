"""The engine's end of the child that speaks."""

from functools import partial

from app.base.children import link
from app.base.errors import BadInput, Unavailable
from app.voice.line import DEVICE_REMEDY, DeviceFault, NoDevice

CHILD = link.Child("app.voice.child", "The sound system", DEVICE_REMEDY, (BadInput, Unavailable, DeviceFault, NoDevice))
ask_once = partial(link.ask_once, CHILD)
