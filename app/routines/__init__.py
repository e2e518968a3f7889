"""Packs and pulses."""
