"""The bundled models' test scores on the Results page."""

import pandas as pd
import streamlit as st

from biascore.models.registry import DEFAULT
from biascore.research.evaluation.audit import audit_failures
from biascore.research.evaluation.scorecard import Section, card_models, scorecard
from biascore.research.evaluation.stored_tests import AUDIT, read_tested
from biascore.research.figures.scorecard import preface, section_numbers, section_table
from biascore.storage.paths import MODELS
from biascore.ui.figures import show_table


@st.cache_resource(show_spinner=False)
def _bundled() -> tuple[str, list[Section]]:
    models = card_models(MODELS / DEFAULT)
    return preface(models), scorecard(models)


@st.cache_resource(show_spinner=False)
def _failures() -> pd.DataFrame:
    tested = read_tested(MODELS / DEFAULT, (AUDIT,))
    return audit_failures(tested.rows[AUDIT], tested.thresholds).rename(columns=str.capitalize)


def show_scorecard() -> None:
    settings, sections = _bundled()
    if not sections:
        st.info(f"No tests of {DEFAULT} are stored. `biascore card` runs them.")
        return
    st.write(
        f"The default model, **{DEFAULT}**, beside our two reproductions, whichever run is chosen "
        f"above. {settings}"
    )
    for section in sections:
        st.subheader(section.title, anchor=False)
        st.caption(section.note)
        table, numbers = section_table(section), section_numbers(section)
        show_table(f"scorecard-{section.key}", table, numbers=numbers)
        if section.key == AUDIT:
            with st.expander(f"The cases that {DEFAULT} got wrong"):
                show_table("audit-failures", _failures())
