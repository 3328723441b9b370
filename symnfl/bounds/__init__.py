"""Off-training-set guarantees for a data set, from its size n and its repetitions r."""
