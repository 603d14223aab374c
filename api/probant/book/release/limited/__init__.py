"""A release as a person sees it who is limited to some rows: the others do not exist."""
