"""A Kiwix ZIM file as evidence, searched where it lies."""
