"""Results as people see them: in a terminal, a notebook, a page or a paper."""
