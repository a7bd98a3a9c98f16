"""A brain with a table in a CSV, as Excel saves one in Germany, and a child of it."""

COLUMNS = """\
    columns:
      reach: {range: [0, 12]}
      element: {values: [steel, fire], default: steel}
      loud: {type: bool, default: false}
      marks: {tags: [wet, oiled]}
      follow: {of: ability}
"""
ACTIONS = "actions:\n  cast: {for: ability, score: ability.reach / 12}\n"
MAGE = f"impel: 1\ntables:\n  ability:\n    from: moves.csv\n{COLUMNS}{ACTIONS}"
CSV = (
    "\ufeffName;Reach;Element;Loud;Marks;Follow;Tip\r\n"
    "slash;1,50;;no;;;Quick\r\n"
    'fireball;6;Fire;yes;wet, oiled;Slash;"Hot;\r\nwide"\r\n'
    "\r\n"
    "ember;4;fire;;;;\r\n"
)
NOVICE = "impel: 1\nextends: [mage]\n"
SHEET = "/moves.csv"


def write_mage(content, csv=CSV):
    (content / "mage.yaml").write_text(MAGE)
    (content / "novice.yaml").write_text(NOVICE)
    (content / "moves.csv").write_bytes(csv if isinstance(csv, bytes) else csv.encode())


def at(path, op="set", value=None):
    """An edit of the table."""
    steps = [int(step) if step.isdigit() else step for step in path.split(".") if step]
    return {"op": op, "path": ["tables", "ability", *steps], "value": value}
