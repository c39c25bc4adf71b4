"""Widgets and caches that the pages share. The only part that imports Streamlit."""
