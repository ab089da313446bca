"""The Distances page: five ways to say how far apart two clouds are."""
