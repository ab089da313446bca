"""The Semi-discrete page: a density that goes to a few points, in sharp cells or soft ones."""
