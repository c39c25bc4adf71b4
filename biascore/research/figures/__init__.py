"""Researchers' figures and tables. Nothing here imports Streamlit."""
