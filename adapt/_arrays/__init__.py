"""Arrays of any library, each described by a `View`, and the ordering of work on them."""
