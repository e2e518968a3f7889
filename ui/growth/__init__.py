"""The Growth page, and the companion's remark."""
