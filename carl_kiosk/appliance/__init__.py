"""Carl as a device: its button and card, systemd, set-up at boot, the doctor and reset."""
