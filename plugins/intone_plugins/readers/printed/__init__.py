"""Plain text from print: what a page or a transcriber added to the words."""
