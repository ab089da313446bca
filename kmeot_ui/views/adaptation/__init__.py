"""The Adaptation page."""
