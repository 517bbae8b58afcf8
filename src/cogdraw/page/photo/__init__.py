"""A photo as it would look from straight above: the sheet, the print on it and the camera."""
