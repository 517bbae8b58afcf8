"""Models trained on a site's own labels: the data, the methods and the folder that holds the result."""
