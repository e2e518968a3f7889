"""How large a schedule may be."""

FIRST_YEAR = 1970
LAST_YEAR = 2199
MIN_INTERVAL_SECONDS = 60
MAX_INTERVAL_SECONDS = 10 * 366 * 86400
MAX_LINES = 64
MAX_LINE_LENGTH = 1000
MAX_COUNT = 10_000
MAX_EXCEPTIONS = 1000
BARREN_YEARS = 50
"""A rule that has not fired for this long has ended. cronsim gives up on a cron line at the same point."""
MAX_OFFSET_MINUTES = 12 * 60
MAX_DELAY_MINUTES = 366 * 24 * 60
