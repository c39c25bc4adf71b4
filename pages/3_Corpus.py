from biascore.ui.corpus import show_corpus
from biascore.ui.page import start_page

start_page("Corpus")
show_corpus()
