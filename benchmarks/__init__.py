"""Speed, memory and long runs. docs/performance.md has the figures."""
