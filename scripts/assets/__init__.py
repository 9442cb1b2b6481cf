"""One module for each kind of built-in data. Each has `build(assets)`."""
