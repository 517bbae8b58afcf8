"""Compare scorers and methods with a site's labels. One harness serves every test."""
