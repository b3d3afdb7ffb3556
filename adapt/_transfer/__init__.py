"""Copies arrays between devices, keeping what they share. It knows nothing of structures."""
