"""Getting an edition of Wikipedia from Kiwix."""
