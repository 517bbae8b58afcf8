"""From paths to sheets: finding the inputs, and one loader in front of the formats."""
