"""Values that occur nowhere by chance, and the search for them."""

from pathlib import Path

NAME, SSN, STREET = "Zephyrine", "900774141", "77 Quillwort Lane"
NOTE, EXTERNAL_ID, EMPLOYER = "Fled on a Tuesday", "XID-5150-Q", "Vexmoor Dairy"
BIRTH_DATE, AMOUNT = "1961-07-19", "86753.09"
# No code, id, date or label may look like this, so most fields refuse it.
MISFIT = "Misfit Qx7 900-77-4141!"
PLANTS = (NAME, SSN, STREET, NOTE, EXTERNAL_ID, EMPLOYER, BIRTH_DATE, AMOUNT, "Misfit Qx7", "900-77-4141")

IDENTITY = {"first_name": NAME, "last_name": NAME, "date_of_birth": BIRTH_DATE, "ssn": SSN}
WAGE = {"income_type": "wages", "amount": AMOUNT, "frequency": "monthly", "employer": EMPLOYER}
HOME = {"address_type": "residential", "line1": STREET, "city": "Pueblo", "state": "CO", "zip": "81003"}


def found_in(content, plants=PLANTS):
    """The plants that are there, in any case, or in the hex that PostgreSQL prints for bytes."""
    content = (content if isinstance(content, bytes) else str(content).encode()).lower()
    spellings = {plant: (plant.encode().lower(), plant.encode().hex().encode()) for plant in plants}
    return {plant for plant, forms in spellings.items() if any(form in content for form in forms)}


def found_under(folder, plants=PLANTS):
    """Each file that holds a plant, with those that it holds."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: held for path in files if (held := found_in(path.read_bytes().rstrip(b"\0"), plants))}


def places_in(document, path=()):
    """The path to every part of a JSON document, itself included."""
    yield path
    if isinstance(document, dict | list):
        for key in document if isinstance(document, dict) else range(len(document)):
            yield from places_in(document[key], (*path, key))


def replaced(document, path, part):
    """A copy with another part at that path."""
    if not path:
        return part
    copy = document.copy()
    copy[path[0]] = replaced(document[path[0]], path[1:], part)
    return copy
