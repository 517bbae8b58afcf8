"""How the two shipped networks are made. Needs the `train` extra."""
