"""Getting an edition of Wikipedia from Kiwix. Any thread may call these."""
