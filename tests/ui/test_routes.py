from bot.ui.components import Control
from bot.ui.payloads import Page
from bot.ui.routes import CONTROL_HANDLERS, PAGE_RENDERERS


def test_every_control_has_a_handler():
    assert set(CONTROL_HANDLERS) == set(Control)


def test_every_page_has_a_renderer():
    assert set(PAGE_RENDERERS) == set(Page)
