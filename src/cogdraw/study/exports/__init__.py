"""What leaves a study: tables, files for REDCap and for statistical programs, and the pictures."""
