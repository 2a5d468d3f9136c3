"""Setting Carl up with no keyboard: `carl.txt` on the card is imported at boot, by root."""
