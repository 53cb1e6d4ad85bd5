"""What invented households are made of."""

_GIVEN = """
    Aaliyah Amir Ana Andre Bao Camila Carlos Darius Denise Elena Fatima Gabriel Hana Imani Isaac Jamal
    Joan José Keisha Liam Linh Luis Marcus María Mateo Mei Nadia Noah Omar Priya Rosa Ruth Samuel Sofia
    Tanya Thomas Victor Wanda Yusuf Zoë
"""
GIVEN_NAMES = _GIVEN.split()
_FAMILY = """
    Abdi Alvarez Baker Begay Brooks Chen Coleman Díaz Evans Fischer García Haddad Hughes Ivanov Jackson
    Kim Kowalski Lopez Martin Nguyen O'Brien Patel Reyes Robinson Santos Tran Walker Williams Yang Young
"""
SURNAMES = _FAMILY.split()
EMPLOYERS = (
    "Aspen Row Grocery",
    "Blue Heron Laundry",
    "Canyon Gate Motel",
    "Foothill Home Aides",
    "High Plains Packing",
    "Juniper Care Home",
    "Red Mesa Freight",
    "Two Forks Diner",
)
STREETS = ("Alder Street", "Cottonwood Court", "Larkspur Way", "Mill Road", "Quarry Lane", "Sage Avenue")
CITIES = (
    ("Aurora", "80010"),
    ("Denver", "80219"),
    ("Grand Junction", "81501"),
    ("Greeley", "80631"),
    ("Pueblo", "81003"),
)
# A frequency, with the least and the most that it pays.
PAY_SCALES = (("hourly", 15, 21), ("weekly", 240, 560), ("biweekly", 520, 1250), ("monthly", 900, 2300))
