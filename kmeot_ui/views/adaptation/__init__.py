"""The Adaptation page: domain adaptation by HOT-DA and its rivals."""
