"""Working a page of the workbench as someone does who has no mouse."""

import re
from contextlib import nullcontext

# Past the page's end, Firefox would move the focus to its own toolbar.
_KEY_TOWARD = """(words) => {
    const named = [...document.querySelectorAll("a, button, input, select, summary, textarea")]
        .filter((each) => {
            const name = each.ariaLabel ?? (each.labels?.[0] ?? each).textContent;
            return RegExp(`^${words}$`).test(name.trim().replace(/\\s+/g, " "));
        })
        .filter((each) => each.checkVisibility());
    const follows = (each) =>
        document.activeElement.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (!named.includes(document.activeElement)) return named.some(follows) ? "Tab" : "Shift+Tab";
}"""
_IS_SEEN = """() => {
    const focused = document.activeElement;
    const { x, y, width, height } = focused.getClientRects()[0];
    const top = document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 12));
    return focused.contains(top) && getComputedStyle(focused).outlineStyle !== "none";
}"""
_ASKS = "() => document.activeElement.matches('a') || document.activeElement.form?.method === 'get'"


def by_keyboard(page, words, keys="Enter", typed=""):
    """Tab to a control whose name matches `words`, type there, and press the keys."""
    page.wait_for_load_state()
    named = re.compile(words.replace(" ", r"\s+"))
    page.get_by_text(named).or_(page.get_by_label(named)).filter(visible=True).first.wait_for()
    for _ in range(300):
        if not (key := page.evaluate(_KEY_TOWARD, words)):
            break
        page.keyboard.press(key)
    else:
        raise AssertionError(f"Tab does not reach '{words}'.")
    assert page.evaluate(_IS_SEEN), f"The focus on '{words}' cannot be seen."
    page.keyboard.type(typed)
    leaves = keys == "Enter" and page.url.startswith("http") and page.evaluate(_ASKS)
    with page.expect_navigation() if leaves else nullcontext():
        page.keyboard.press(keys)
