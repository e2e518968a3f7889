"""Calendar files, written briefly."""


def event(title, start, *lines, uid=None, minutes=30):
    """`start` is what follows DTSTART, such as ";TZID=Europe/Berlin:20270301T100000", or just a time on the wall."""
    timed = "T" in start.rpartition(":")[2] and not any(line.startswith(("DTEND", "DURATION")) for line in lines)
    begins = f"DTSTART{start if start.startswith(';') else f':{start}'}"
    lasts = [f"DURATION:PT{minutes}M"] * timed
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", begins, *lasts, *lines, "END:VEVENT"]
    )


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Kith//Tests//EN", *parts, "END:VCALENDAR", ""])


async def set_up(kith, **lists):
    """`calendars=[...]` or `mailboxes=[...]`, as in the settings. Waits for the first refresh."""
    await kith.engine.settings.change(lists)
    await kith.engine.settled()
    return kith.engine.sources


async def with_file(kith, *parts, **fields):
    """Sets up one calendar file, and returns its path."""
    path = kith.home.data / "work.ics"
    path.write_text(calendar(*parts), encoding="utf-8", newline="")
    await set_up(kith, calendars=[{"source": str(path), **fields}])
    return path
