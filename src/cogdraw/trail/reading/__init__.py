"""From a page's ink to the circles, their labels and the links that the line makes."""
