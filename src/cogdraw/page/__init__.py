"""From a picture's file to the drawings on it: formats, ink, the detector and the survey."""
