"""The Analyse page, and the entry point for Streamlit."""

from biascore.ui.analyse import show_analyse
from biascore.ui.page import start_page

start_page("Analyse")
show_analyse()
