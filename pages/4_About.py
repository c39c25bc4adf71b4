import streamlit as st

from biascore.report.bias_types import MEANINGS
from biascore.report.reasons import REASONS
from biascore.storage.paths import ASSETS
from biascore.ui.page import start_page

start_page("About")
reasons = "\n".join(f"| {reason.title} | {reason.why} |" for reason in REASONS.values())
types = "\n".join(f"| {name.capitalize()} | {meaning} |" for name, meaning in MEANINGS.items())
with st.container(width=760):
    st.markdown((ASSETS / "about.md").read_text("utf-8").format(reasons=reasons, types=types))
    references = (ASSETS / "references.bib").read_text("utf-8")
    with st.expander("BibTeX for the paper and the data sets"):
        st.code(references.strip(), language=None, wrap_lines=True)
        st.download_button(
            "Download references.bib", references, "references.bib", on_click="ignore"
        )
