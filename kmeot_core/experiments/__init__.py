"""The papers' experiments. Each lists its runs, whose scores `summarise` pools."""
