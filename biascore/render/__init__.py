"""Reports and figures from results. Nothing here imports Streamlit."""
