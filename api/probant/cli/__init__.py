"""The command-line door."""

import gc
import os

# Both before any model is imported. At Python's default, collections take a fifth of a cold `ask`.
gc.set_threshold(200_000)
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every installed package's record.
