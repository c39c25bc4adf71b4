import streamlit as st

from biascore.bias_types import MEANINGS
from biascore.paths import ASSETS
from biascore.ui.page import start_page

start_page("About")
types = "\n".join(f"| {name.capitalize()} | {meaning} |" for name, meaning in MEANINGS.items())
with st.container(width=760):
    st.markdown((ASSETS / "about.md").read_text("utf-8").replace("{types}", types))
