"""The course: Markdown files that begin with their settings, in TOML between two +++ lines."""

from .lesson import Lesson, read_lesson
from .shelf import lesson_files

__all__ = ["Lesson", "lesson_files", "read_lesson"]
