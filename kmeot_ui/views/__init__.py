"""The app's pages: one folder for each, with its settings, panels, layout and exports."""
