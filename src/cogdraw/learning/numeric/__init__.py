"""Predict a number, such as the total of a whole examination, from what the scorers measure."""
