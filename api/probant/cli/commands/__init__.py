"""One module or package per command, each with a `command`. A module is imported only when its command runs."""
