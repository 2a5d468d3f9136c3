"""Who does the work of each stage: one folder for each vendor, and one for the device itself."""
