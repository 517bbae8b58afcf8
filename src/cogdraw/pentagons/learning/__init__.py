"""The pentagon detector, trained on a site's own boxes."""
