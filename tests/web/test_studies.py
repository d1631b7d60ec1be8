"""Studies in the app, with two people at once, on a phone and by keyboard."""

import base64
import re

import pytest
from playwright.sync_api import expect

from rallylog_client import Client
from tests.support.records import SAMPLES
from tests.support.web import WebServer
from tests.web.boards import drop_file
from tests.web.browsers import CLUB, PHONE, serious_faults
from tests.web.playing import button, make, prefer, press

MARKUP = '<img src=x onerror="alert(1)">'
ACE = (
    "game: pickleball\nlevel: advanced\nsouth: Reds\nnorth: Blues\n"
    "S stand g1; N stand g11; * wind -1; S finesse 2; S draw; * power 10"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = f"sqlite:///{tmp_path_factory.mktemp('studies') / 'store.db'}"
    with WebServer(store, "--web-host", CLUB, "--analysis-workers", "1") as running:
        yield running


@pytest.fixture
def owner(server):
    with Client(server.address) as client:
        yield client


@pytest.fixture
def study(owner):
    made = owner.create_study(ACE.encode(), title="Serving", chapter="An ace", name="Coach")
    return owner.study(made)


def visit(browsers, link="", **options):
    """The options are off, since their rollouts would take most of these tests' time."""
    page = browsers.open(link, **options)
    page.evaluate("localStorage['rallylog.shows-options'] = false")
    return page


def is_sound(page):
    """The page has no fault that axe knows of, and nothing sticks out of it or of its sheet."""
    assert serious_faults(page) == []
    assert page.evaluate("(document.querySelector('.masthead')?.offsetHeight ?? 0) < 60")
    parts = "[document.documentElement, ...document.querySelectorAll('.sheet-body, .pane')]"
    assert page.evaluate(f"{parts}.every((part) => part.scrollWidth <= part.clientWidth)")
    assert not page.locator('img[src="x"]').count()


def expect_step(page, step):
    expect(page.locator(".board")).to_have_attribute("data-step", str(step))


def expect_chapters(page, *names):
    expect(page.locator(".chapter-name")).to_have_text(list(names))


def address(study, step):
    [chapter] = study.chapters
    return f"#/study/{study.id}/{chapter.id}/{chapter.tree.main_line()[step].id}"


def lines_of(owner, study):
    """Gives each step of the first chapter with its note, the main line first."""
    return [(node.step, node.note) for node in owner.study(study).chapters[0].tree][1:]


def from_the_menu(page, item):
    press(button(page, "The study's menu"))
    press(button(page, item))


def write_note(page, text):
    press(button(page, "Note"))
    page.get_by_role("textbox", name="Note").fill(text)


def test_a_board_is_kept_on_a_phone_and_followed_by_a_reader(browsers, owner):
    match = owner.import_file(ACE, "record").match
    phone = prefer(visit(browsers, f"#/analysis/{match}/3", **PHONE), touches="once")
    press(button(phone, "Try"))
    make(phone, "finesse 3")
    expect_step(phone, 4)
    press(button(phone, "Steps"))
    write_note(phone, MARKUP)
    press(button(phone, "Save"))
    press(button(phone, "More"))
    press(button(phone, "Keep as a study"))
    expect(phone.get_by_label("Title")).to_have_value("Reds against Blues")
    phone.get_by_label("Your name").fill("Coach")
    is_sound(phone)
    press(button(phone, "Start a new study"))
    expect(phone).to_have_title("Reds against Blues · rallylog")
    expect_step(phone, 4)
    expect(phone.locator(".steps .note")).to_have_text(MARKUP)

    press(button(phone, "Share"))
    phone.get_by_role("radio", name="This place").check()
    expect(phone.get_by_role("img", name="A QR code of the link")).to_be_visible()
    is_sound(phone)
    link = phone.get_by_role("textbox").input_value()
    press(button(phone, "Close"))
    study = owner.study(re.search("study/([^/]+)", link)[1])
    assert study.chapters[0].match == match

    reader = prefer(visit(browsers, link))
    expect(reader.locator(".steps .note")).to_have_text(MARKUP)
    expect(button(reader, "Note")).to_have_count(0)
    press(button(phone, "Try"))
    make(phone, "draw")
    expect_step(reader, 5)
    expect(reader.locator(".study-news")).to_contain_text("Coach added step 5 (S draw)")
    is_sound(reader)

    # A reader's own steps stay with the reader, whom the editor then no longer leads.
    for _ in range(2):
        reader.keyboard.press("ArrowLeft")
    expect_step(reader, 3)
    make(reader, "finesse 5")
    expect(reader.locator(".unkept")).to_have_text("S finesse 5")
    press(button(phone, "Study"))
    press(button(phone, "Undo my last edit"))
    expect(reader.locator(".tried")).to_have_text(["S finesse 3", "S finesse 5"])
    expect(reader.locator(".unkept")).to_have_attribute("aria-current", "step")
    assert lines_of(owner, study)[6:] == [("S finesse 3", MARKUP)]

    press(button(phone, "Share"))
    press(button(phone, "Make it private"))
    expect(reader.get_by_role("heading", name="That did not open")).to_be_visible()


def test_chapters_history_and_files_on_the_narrowest_phone(browsers, owner, study, tmp_path):
    narrow = PHONE | {"viewport": {"width": 320, "height": 553}, "color_scheme": "dark"}
    page = visit(browsers, "#/studies", **narrow)
    press(button(page, "New study"))
    page.get_by_label("Title").fill(MARKUP)
    press(button(page, "Create"))
    press(button(page, "Add a chapter"))
    page.get_by_label("Link").fill("the final")
    press(button(page, "Add"))
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("not a link")
    is_sound(page)
    page.get_by_label("Link").fill(f" {browsers.url}{address(study, 2)} ")
    press(button(page, "Add"))
    expect_chapters(page, "An ace")

    press(button(page, "Study"))
    press(button(page, "Add a chapter"))
    (saved := tmp_path / "saved.txt").write_text(f"{ACE} # Café", "utf-16", newline="\r\n")
    page.locator("dialog [type=file]").set_input_files(saved)
    expect(page.locator(".steps .note")).to_have_text("Café")
    press(button(page, "Study"))
    press(button(page, "Edit chapters"))
    press(button(page, "Move Reds against Blues up"))
    expect_chapters(page, "Reds against Blues", "An ace")
    is_sound(page)
    press(button(page, "Rename An ace"))
    page.get_by_role("textbox").fill(MARKUP * 3)
    press(button(page, "Save"))
    expect_chapters(page, "Reds against Blues", MARKUP * 3)
    is_sound(page)

    press(button(page, "Edit chapters"))
    press(button(page, "Remove Reds against Blues"))
    expect(page.locator(".chapters [aria-current]")).to_contain_text(MARKUP)
    press(button(page, "Study"))
    from_the_menu(page, "History")
    press(button(page, "Undo"))
    expect(page.locator(".history .undone")).to_contain_text("removed")
    is_sound(page)
    press(button(page, "Close"))
    expect_chapters(page, "Reds against Blues", MARKUP * 3)

    with page.expect_download() as as_page:
        from_the_menu(page, "Download as a page")
    assert as_page.value.path().read_text("utf-8").lower().startswith("<!doctype html>")
    with page.expect_download() as as_text:
        from_the_menu(page, "Download as text")
    first = owner.study(re.search("study/([^/]+)", page.url)[1])
    press(page.get_by_role("link", name="Leave the board"))
    expect(page.locator(".studies li")).to_have_count(1)
    is_sound(page)
    page.locator("[type=file]").set_input_files(as_text.value.path())
    expect_chapters(page, "Reds against Blues", MARKUP * 3)
    copy = owner.study(re.search("study/([^/]+)", page.url)[1])
    assert copy.id != first.id
    assert owner.export_study(copy) == owner.export_study(first)


def test_a_chapter_comes_from_a_match_a_new_game_a_study_or_a_dropped_file(browsers, owner, study):
    match = owner.create("dice-tennis", labels={"south": "Ann", "north": "Bo"}).match
    owner.resign(owner.view(match))
    page = visit(browsers, f"#/device/{owner.key}/")
    press(button(page, "Play here"))
    page.evaluate("(address) => location.assign(address)", address(study, 0))
    names = ["An ace"]

    def expect_new(name):
        names.append(name)
        expect_chapters(page, *names)
        expect(page.locator(".chapters [aria-current]")).to_contain_text(name)

    press(button(page, "Add a chapter"))
    press(page.locator("dialog button.match"))
    expect_new("Ann against Bo")
    press(button(page, "Add a chapter"))
    page.get_by_label("Name").fill("From the start")
    press(button(page, "New pickleball"))
    expect_new("From the start")
    other = owner.create_study(ACE.encode(), title="Other", chapter="Elsewhere")
    for link, name in (
        (f"{browsers.url}#/study/{other.id}", "Elsewhere"),
        (f"{browsers.url}#/match/{match}", "Ann against Bo"),
    ):
        press(button(page, "Add a chapter"))
        page.get_by_label("Link").fill(link)
        press(button(page, "Add"))
        expect_new(name)

    drop_file(page, "typo.rally", ACE.replace("g11", "z99"))
    expect(page.get_by_text("typo.rally:")).to_be_visible()
    drop_file(page, "ace.rally", ACE)
    expect_new("Reds against Blues")
    assert [chapter.name for chapter in owner.study(study).chapters] == names


def test_an_invite_that_is_sent_and_withdrawn_makes_no_editor(browsers, owner, study):
    coach = visit(browsers, f"#/device/{owner.key}/")
    press(button(coach, "Play here"))
    coach.evaluate("(address) => location.assign(address)", address(study, 0))
    from_the_menu(coach, "Editors")
    # A phone's own sheet for sending a link, which this Chromium lacks.
    coach.evaluate("() => { navigator.share = async ({ url }) => { window.sent = url; }; }")
    press(button(coach, "Invite"))
    press(button(coach, "Send…"))
    guest = visit(browsers, coach.evaluate("window.sent"))
    press(button(coach, "Close"))
    from_the_menu(coach, "Editors")
    press(button(coach, "Withdraw"))
    expect(coach.locator(".study-rows li")).to_have_count(1)

    press(button(guest, "Join as an editor"))
    expect(guest.get_by_role("alert").filter(has_text="invite")).to_be_visible()
    press(button(guest, "Only read it"))
    expect_chapters(guest, "An ace")
    drop_file(guest, "ace.rally", ACE)
    expect(guest).to_have_url(re.compile("#/file/"))


def tab_to(page, target):
    element = target.element_handle()
    for _ in range(60):
        if element.evaluate("(element) => element === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}.")


def test_an_editor_is_invited_by_keyboard_and_neither_loses_a_note(browsers, owner, study):
    coach = visit(browsers, f"#/device/{owner.key}/")
    press(button(coach, "Play here"))
    coach.evaluate("(address) => location.assign(address)", address(study, 4))
    tab_to(coach, button(coach, "The study's menu"))
    tab_to(coach, button(coach, "Editors"))
    tab_to(coach, coach.get_by_label("For", exact=True))
    link = coach.get_by_role("textbox", name="Link: For one editor").input_value()
    assert "?" not in link
    assert link.startswith(f"{browsers.url}#/")
    coach.keyboard.press("Escape")

    guest = visit(browsers, link, **PHONE)
    guest.get_by_label("Your name").fill("Pupil")
    is_sound(guest)
    press(button(guest, "Join as an editor"))
    expect_step(guest, 0)
    assert link.rpartition("/")[2] not in guest.url
    guest.evaluate("(address) => location.assign(address)", address(study, 4))
    expect_step(guest, 4)
    write_note(guest, "Why the 2?")
    guest.touchscreen.tap(100, 60)
    press(button(guest, "Note"))

    coach.keyboard.press("#")
    coach.keyboard.type("It keeps the high cards.")
    coach.keyboard.press("Control+Enter")
    expect(guest.locator(".steps .note")).to_have_text("It keeps the high cards.")
    expect(guest.get_by_role("textbox", name="Note")).to_have_value("Why the 2?")
    press(button(guest, "Save"))
    both = "It keeps the high cards.\n\nWhy the 2?"
    expect(coach.locator(".steps .note")).to_have_text(both)

    # The step goes while a note on it is being typed, and the note brings it back.
    write_note(guest, f"{both} I see.")
    coach.keyboard.press("ArrowLeft")
    expect_step(coach, 3)
    for name in ("More", "Remove from this step on", "Remove"):
        tab_to(coach, button(coach, name))
    expect_step(guest, 2)
    press(button(guest, "Save"))
    expect(coach.locator(".steps .note")).to_have_text(f"{both} I see.")

    write_note(guest, "Too late.")
    tab_to(coach, button(coach, "The study's menu"))
    tab_to(coach, button(coach, "Editors"))
    is_sound(coach)
    tab_to(coach, button(coach, "Remove Pupil"))
    tab_to(coach, button(coach, "Remove"))
    expect(guest.locator(".study-standing")).to_have_text("Live")
    press(button(guest, "Save"))
    expect(guest.locator("dialog").get_by_role("alert")).to_contain_text("editor")
    expect(guest.get_by_role("textbox", name="Note")).to_have_value("Too late.")


class Network:
    """Stands between a page and the server. It can lose an edit's answer, and go down."""

    def __init__(self, page):
        self.is_down = False
        self.goes_down_at_an_edit = False
        page.route_web_socket("**/socket", self._connect)
        page.reload()

    def _connect(self, socket):
        if self.is_down:
            socket.close()
            return
        server = socket.connect_to_server()

        def pass_on(frame):
            server.send(frame)
            if self.goes_down_at_an_edit and "EditStudy" in frame:
                self.is_down, self.goes_down_at_an_edit = True, False

        socket.on_message(pass_on)
        server.on_message(lambda frame: socket.close() if self.is_down else socket.send(frame))


def test_edits_made_with_no_connection_are_made_once_even_after_a_reload(browsers, owner, study):
    page = visit(browsers, "#/studies")
    press(button(page, "Use an invite"))
    page.get_by_role("textbox").fill(str(owner.invite_editor(study, "Pupil")))
    press(button(page, "Open"))
    press(button(page, "Join as an editor"))
    expect_step(page, 0)
    page.evaluate("(address) => location.assign(address)", address(study, 4))
    network = Network(page)
    expect_step(page, 4)

    def write_with_no_connection(*notes):
        network.goes_down_at_an_edit = True
        for note in notes:
            write_note(page, note)
            press(button(page, "Save"))
            expect(page.locator("dialog")).to_have_count(0)
            expect(page.locator(".steps .note")).to_have_text(note)
        expect(page.locator(".study-standing")).to_have_text("Saving…")

    write_with_no_connection("One.", "Two.")
    [chapter] = owner.study(study).chapters
    owner.add_steps(chapter, chapter.tree.main_line()[3].id, ["S finesse 4", "S draw"])
    network.is_down = False
    expect(page.locator(".study-standing")).to_have_text("Saved")
    expect(page.locator(".tried")).to_have_text(["S finesse 4", "S draw"])

    write_with_no_connection("Three.", "Four.", "Five.")
    page.reload()
    network.is_down = False
    expect(page.locator(".steps .note")).to_have_text("Five.")
    assert sum("note" in entry.words for entry in owner.study_history(study)) == 5

    write_with_no_connection("Six.", "Refused.")
    owner.remove_chapter(owner.study(study).chapters[0])
    network.is_down = False
    expect(page.get_by_role("textbox", name="Your note, to copy")).to_have_value("Refused.")


def test_a_reader_gets_a_new_main_line_and_keeps_their_place(browsers, owner, study):
    page = visit(browsers, address(study, 5))
    expect_step(page, 5)
    page.keyboard.press("ArrowRight")
    expect_step(page, 6)
    [chapter] = study.chapters
    fork = chapter.tree.main_line()[3].id
    added = [owner.add_steps(chapter, fork, [f"S finesse {card}"]).node for card in (3, 4)]
    owner.promote_variation(chapter, added[1])
    listed = ["S finesse 2", "S draw", "* power 10", "S finesse 3"]
    expect(page.locator(".tried")).to_have_text(listed)
    expect(page.locator(".tried[aria-current]")).to_have_text("* power 10")
    expect(page).to_have_url(browsers.url + address(study, 6))
    page.reload()
    expect(page.locator(".tried[aria-current]")).to_have_text("* power 10")
    expect(page.locator(".tried")).to_have_text(listed)

    # A link counts even if the board moves before the browser has told of it.
    both_at_once = "(link) => { location.assign(link); document.querySelector('.tried').click(); }"
    page.evaluate(both_at_once, address(study, 2))
    expect_step(page, 2)


def test_a_whole_doubles_archive_is_too_large_for_a_frame_and_goes_all_the_same(browsers, owner):
    match = owner.import_file((SAMPLES / "advanced-doubles.rally").read_bytes(), "record").view
    saved = owner.export(match).decode().encode("utf-16")
    assert len(saved) * 4 / 3 > 2**20
    page = visit(browsers)
    expect(button(page, "Play")).to_be_visible()
    steps = page.evaluate(
        """async (file) => {
            const { server } = await import("./server.js");
            const { study } = await server.call("CreateStudy", { chapter: { file } });
            const { tree } = await server.call("GetTree", { place: { file } });
            const refused = server.call("GetTree", { place: { file: file.slice(0, 400_000) } });
            const reason = await refused.catch((refusal) => refusal.reason);
            return [study.chapters[0].steps, tree.nodes.length - 1, reason];
        }""",
        base64.b64encode(saved).decode(),
    )
    assert steps == [match.step, match.step, "REASON_BAD_FILE"]
