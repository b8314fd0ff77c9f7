"""What every form does, in Chromium."""

from playwright.sync_api import expect


def test_a_slow_form_shows_that_it_is_on_its_way_and_is_sent_once(server, page):
    server.sign_in(page)
    page.goto(f"{server.url}/parts/new/")
    page.get_by_label("Name").fill("Sent once")

    # Both clicks and the look between them happen before the browser can leave the page.
    working, stopped = page.evaluate("""() => {
        const button = document.querySelector("main button.primary"), stopped = [];
        addEventListener("submit", (event) => stopped.push(event.defaultPrevented));
        button.click();
        const working = getComputedStyle(document.body, "::after").content;
        button.click();
        return [working, stopped];
    }""")

    assert (working, stopped) == ('"Working…"', [False, True])
    expect(page.get_by_role("heading", name="Upload a study")).to_be_visible()
    expect(page.locator("html.sending")).to_have_count(0)
