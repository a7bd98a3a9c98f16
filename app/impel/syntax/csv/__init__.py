"""CSV as spreadsheets save it: its rows, what its cells and titles mean, and changes to its text."""
