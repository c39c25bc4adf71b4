"""What an editor hands back: Word, Markdown, HTML, CSV and the terminal."""
