"""One module or folder for each page, with its panels and its exports."""
