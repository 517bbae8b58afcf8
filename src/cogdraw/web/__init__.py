"""The page and its JSON API, over one study."""
