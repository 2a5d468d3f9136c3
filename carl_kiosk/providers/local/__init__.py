"""The engines that run on the device."""
