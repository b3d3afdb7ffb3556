"""Arrays as raw memory: one `View` for any library's array, and the driver calls that move its bytes."""
