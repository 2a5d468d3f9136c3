"""What the owner gave Carl, in one ZIP file that holds no key, and putting it back."""
