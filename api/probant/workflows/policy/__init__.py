"""Editing the policy: in its own text, with its effect shown first, and on the record."""
