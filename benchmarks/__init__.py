"""Commands that regenerate the speed figures in the docs."""
