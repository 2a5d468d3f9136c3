"""Wi-Fi, the clock, the time zone and the radio's country, all set from a phone."""
