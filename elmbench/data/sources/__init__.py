"""Where a data set comes from: data cards, downloads and OpenML."""
