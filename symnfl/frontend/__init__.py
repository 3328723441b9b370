"""Text to typed terms: grammar, types, imports, diagnostics and printing."""
