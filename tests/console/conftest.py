import re
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, settle
from tests.support.servers import Client
from tests.support.waiting import PATIENCE


# For a module only: while Playwright runs, no other test in this process can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@contextmanager
def watched_page(browser, faults, **options):
    """A page in a new profile, whose script errors and breaches of the content policy go to `faults`."""

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    with browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        yield page


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture(scope="module")
def shared_page(browser, faults):
    with watched_page(browser, faults) as page:
        yield page


@pytest.fixture
def visit(browser, shared_page, faults):
    """Opens an address: in the module's page, which is quicker, or with options, in a profile of its own."""
    faults.clear()
    with ExitStack() as stack:

        def open_page(url, **options):
            page = stack.enter_context(watched_page(browser, faults, **options)) if options else shared_page
            page.goto(url)
            expect(page).not_to_have_url(re.compile("token="))
            settle(page)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def console(server, visit):
    """Opens a place, such as `page=audit`, signed in with these roles."""

    def open_place(place, *roles, **options):
        return visit(f"{server.url}/console/#{place}&token={server.token(*roles, sub='ann')}", **options)

    return open_place


@dataclass
class Family:
    """Ada, who has headed a household and earned 1,500.00 a month since January 2021."""

    worker: Client
    name: str
    household: str
    person: str
    wage: str = None

    @property
    def place(self):
        return f"household={self.household}&as_of=2021-04-15"

    def claim_wage(self, amount, valid_from, by=None, **more):
        value = {"income_type": "wages", "amount": amount, "frequency": "monthly"}
        claim = {"fact_id": self.wage, "valid_from": valid_from, "value": value, "source": "employer", **more}
        return (by or self.worker).ok("POST", f"/v1/persons/{self.person}/income/claims", claim)

    def wages(self):
        versions = self.worker.ok("GET", f"/v1/facts/{self.wage}/timeline")["items"]
        return [(v["valid_from"], v["valid_to"], v["value"] and v["value"]["amount"]) for v in versions]

    def history(self):
        return self.worker.ok("GET", f"/v1/households/{self.household}/history")["items"]


@pytest.fixture
def family(server):
    worker, name = server.client("worker", sub="bob"), f"Okafor{uuid4().hex[:6]}"
    household = worker.ok("POST", "/v1/households", {"name": f"{name} household", "external_id": name})["id"]
    identity = {"first_name": "Ada", "last_name": name, "date_of_birth": "1990-01-01"}
    person = worker.ok("POST", "/v1/persons", identity)["id"]
    head = {"person_id": person, "valid_from": "2021-01-01", "value": {"relationship": "self"}}
    worker.ok("POST", f"/v1/households/{household}/members/claims", head | {"source": "document"})
    made = Family(worker, name, household, person)
    made.wage = made.claim_wage("1500.00", "2021-01-01", reason="initial", note="Two pay stubs")["fact_id"]
    return made
