"""Documents and tables to text, text to sentences and quotations. Nothing here needs torch."""
