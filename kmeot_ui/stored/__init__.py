"""Links and saved experiments, and the migrations of what earlier releases stored."""
