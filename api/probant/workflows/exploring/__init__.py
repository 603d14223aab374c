"""Reaching a plan without words: what a book offers, changing one part, and drilling into a figure."""
