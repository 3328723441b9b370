"""The ways to decide a ground formula. `portfolio` tries them in turn."""
