"""Ten hours of talk, noise and faults through the real kiosk. See docs/measurements.md."""
