"""Kith's own export: its layout, writing it, and the way back."""
