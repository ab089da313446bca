"""The papers' experiments. Each lists jobs, whose scores `summarise` pools."""
