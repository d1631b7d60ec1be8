"""Using the analysis board as a person does."""

from playwright.sync_api import expect

from tests.web.playing import button, press


def without_options(page):
    """Options are rolled out wherever the board rests, which most tests need not pay for."""
    page.evaluate("localStorage.setItem('rallylog.shows-options', 'false')")
    return page


def visit(page, address):
    """Opens an address afresh, even if it is of the board that is open."""
    page.evaluate("location.hash = '#/learn'")
    page.locator(".lessons").wait_for()
    page.evaluate("(address) => { location.hash = address }", address)
    return page


def from_menu(page, label):
    press(button(page, "More"))
    press(page.get_by_role("dialog").get_by_role("button", name=label))


def choose_file(page, name, data):
    visit(page, "#/")
    page.get_by_role("region", name="Live games").wait_for()  # The lists push the button down.
    with page.expect_file_chooser() as choosing:
        press(button(page, "Open a file"))
    choosing.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


def drop_file(page, name, text):
    files = page.evaluate_handle(
        """([name, text]) => {
          const files = new DataTransfer();
          files.items.add(new File([text], name));
          return files;
        }""",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def expect_variations(page, *lines):
    """Each line is the steps of one variation in the list, in their order."""
    expect(page.locator(".steps .tried")).to_have_text([step for line in lines for step in line])
    expect(page.locator(".steps .variation")).to_have_count(len(lines))


def expect_place(page, ending):
    page.wait_for_url(lambda url: url.endswith(ending))


def expect_it_fits(page):
    """Nothing scrolls sideways, and the court and the arrows are wholly on the screen."""
    for part in (".bar", ".stage", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    too_wide = page.locator("html, .pane, .steps, .controls, .sheet-body").evaluate_all(
        "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((e) => e.className)"
    )
    assert too_wide == []
