"""From a typed term at given sizes to a ground formula."""
