"""OTLin and OTKer, which fit a map along with the plan. They borrow KME's active-set solver."""
