"""macOS delays the timers of a program with no visible window, which is what a tray app mostly is."""

import sys

# The exemption lasts as long as the object that stands for it.
_activities: list[object] = []


def stay_awake() -> None:
    """Opts out of App Nap for good. The machine may still sleep. Does nothing on other systems."""
    if sys.platform == "darwin" and not _activities:
        from Foundation import NSActivityUserInitiatedAllowingIdleSystemSleep, NSProcessInfo

        options = NSActivityUserInitiatedAllowingIdleSystemSleep
        reason = "Reminders must ring on time"
        _activities.append(NSProcessInfo.processInfo().beginActivityWithOptions_reason_(options, reason))
