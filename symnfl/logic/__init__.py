"""Typed terms and statements: what every engine reads."""
