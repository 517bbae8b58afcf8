"""The papers' whole-picture classifiers. Training needs the `train` extra; scoring and explaining do not."""
