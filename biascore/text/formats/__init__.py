"""A reader for each file format, imported with its library only when a file needs it.

A reader takes the content, the name and the most characters allowed. It returns the text, or raises
`InputError`.
"""
