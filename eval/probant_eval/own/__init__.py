"""The eval on a workspace's own book. It has no oracle, so each case says what is right."""
