"""Routines that come with Kith."""
