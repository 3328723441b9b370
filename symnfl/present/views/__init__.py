"""What is said about each kind of result, as blocks. No view knows where it will be shown."""
