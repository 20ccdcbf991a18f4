"""The files for people in a memory folder."""

REPORT_FILE = "report.html"
ANIMATION_FILE = "animation.webp"
