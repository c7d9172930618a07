"""The page, in Chromium. Without `chromium` on the path, these are skipped."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import eventually, serving

from sartor import Memory
from sartor.server.guard import Access

MARKUP = '<img src="x" onerror="window.ran = true">'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, errors, hosts = context.new_page(), [], set()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: hosts.add(request.url.split("/")[2].split(":")[0]))
        yield page
        assert (errors, hosts) == ([], {"127.0.0.1"})


def paste(page, client, text):
    page.goto(str(client.base_url))
    page.get_by_label("Text to translate").fill(text)
    page.get_by_role("button", name="Translate").click()
    return page.locator("#segments textarea")


def test_a_correction_changes_its_neighbour_and_outlasts_a_reload(page, store, t5_small):
    with serving(store, engine=t5_small) as client:
        text = "Turn the impeller by hand.\nTurn the impeller slowly by hand."
        targets = paste(page, client, text)
        expect(page.locator("#tally")).to_have_text("0 of 2 segments confirmed")
        assert "Flügelrad" not in targets.nth(1).input_value()
        page.keyboard.press("Control+A")
        page.keyboard.type("Drehen Sie das Flügelrad von Hand.")
        page.keyboard.press("Control+Enter")
        expect(targets.nth(1)).to_have_value("Drehen Sie das Flügelrad langsam von Hand.")
        expect(targets.nth(1)).to_be_focused()
        expect(page.locator(".match ins").first).to_have_text("slowly")
        expect(page.locator(".changes")).to_contain_text("Flügelrad")
        expect(page.locator("#memory-size")).to_have_text("5 pairs")

        page.reload()
        expect(page.locator("#tally")).to_have_text("1 of 2 segments confirmed")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "Pasted text.de.txt"
        assert download.value.path().read_text("utf-8").count("Flügelrad") == 2


def test_markup_stays_text(page, client):
    targets = paste(page, client, f"Check {MARKUP} it.\nCheck {MARKUP} that.")
    expect(targets.nth(1)).to_have_value(f"De: Check {MARKUP} that.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".match").first).to_contain_text(MARKUP)
    page.get_by_role("link", name="Memory").click()
    expect(page.locator("#pairs li").first).to_contain_text(MARKUP)
    assert (page.locator("main img").count(), page.evaluate("window.ran")) == (0, None)


def test_the_memory_is_filled_searched_and_corrected_behind_a_key(page, store, tmp_path):
    (tmp_path / "more.csv").write_text("en,de\nOpen the valve.,Klappe öffnen.\n", "utf-8")
    with serving(store, access=Access("s3cret")) as client:
        page.goto(f"{client.base_url}/#memory")
        page.get_by_label("API key").fill("s3cret")
        page.keyboard.press("Enter")
        expect(page.locator("#pairs li")).to_have_count(4)
        page.locator("#import").set_input_files(tmp_path / "more.csv")
        expect(page.locator("#memory-size")).to_have_text("5 pairs")
        page.get_by_label("Search the memory").fill("VALVE")
        expect(page.locator("#pairs mark")).to_have_text("valve")
        page.get_by_label("Stored translation").fill("Ventil öffnen.")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#notice")).to_have_text("The pair is corrected")
        page.reload()
        expect(page.get_by_label("Stored translation").first).to_have_value("Ventil öffnen.")
        expect(page.locator("#pairs li")).to_have_count(5)


def test_the_api_has_a_page(page, client):
    page.goto(f"{client.base_url}/docs")
    page.get_by_text("POST /api/translate").click()
    expect(page.locator("details[open]")).to_contain_text("warnings: [string]")


@pytest.mark.parametrize("is_by_similarity", [False, True])
def test_a_row_of_the_memory_is_one_pair(page, client, store, is_by_similarity):
    for target, origin in (("de", "acme"), ("de", "globex"), ("de-CH", "acme")):
        with Memory(store, source="en", target=target) as memory:
            memory.add("Open", "Öffnen", origin=origin)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{client.base_url}/#memory")
    page.locator("#fuzzy").set_checked(is_by_similarity)
    page.get_by_label("Search the memory").fill("Open")
    expect(page.locator("#pairs li", has_text="Check the seal")).to_have_count(0)
    row = page.locator("#pairs li").first
    origin = row.locator(".faint").get_attribute("title")
    language = "de-CH" if "de-CH" in row.inner_text() else "de"
    row.get_by_label("Stored translation").fill("Aufmachen")
    row.get_by_role("button", name="Save").click()
    expect(page.locator("#notice")).to_have_text("The pair is corrected")
    with Memory(store, source="en", target="de") as memory:
        (corrected,) = memory.concordance("Aufmachen")
        assert (corrected.origin, corrected.languages[1]) == (origin, language)
        row.get_by_role("button", name="Erase").click()
        eventually(lambda: not memory.concordance("Aufmachen"))
        assert len(memory.concordance("Öffnen")) == 3  # one of them with %s
