from biascore.ui.page import start_page
from biascore.ui.results import show_results

start_page("Results")
show_results()
