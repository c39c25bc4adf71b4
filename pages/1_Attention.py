from biascore.ui.attention import show_attention
from biascore.ui.page import start_page

start_page("Attention")
show_attention()
