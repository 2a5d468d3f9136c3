"""The owner's knowledge: encyclopedias and documents, kept in the state folder.

A catalogue lists the files that were added. Their text is in volumes, which are stores that never
change once written. A change writes a new volume and then replaces the catalogue, so a reader
needs no lock, and a power cut leaves all of the change or none of it.

A volume holds one persona's text, or nobody's. Keeping personas apart is therefore a matter of
which volumes are opened, and no search needs a filter.
"""
