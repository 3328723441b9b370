"""The language server. Nothing here decides a verdict: it shows the registry's."""
