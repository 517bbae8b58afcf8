"""Where results go: tables, the terminal and the HTML report."""
