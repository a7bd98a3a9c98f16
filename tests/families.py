"""An abstract brain, and two archetypes that each supply the value `brave`."""

FIGHTER = """\
impel: 1
abstract: true
inputs:
  health: {range: [0, 100], default: 100}
actions:
  attack: {when: brave, weight: 0.5}
  flee:
    consider:
      hurt: {input: health, range: [100, 0]}
  wait: {weight: 0.1}
scenarios:
  flees at the end:
    inputs: {health: 0}
    expect: {action: flee}
  keeps still unhurt:
    expect: {action: [attack, wait]}
"""
HERO = """\
impel: 1
extends: [fighter]
values:
  brave: health > 20
actions:
  flee:
    consider:
      hurt: {range: [50, 0]}
scenarios:
  attacks unhurt:
    expect: {action: attack}
"""
COWARD = """\
impel: 1
extends: [fighter]
values:
  brave: false
"""
FAMILY = {"fighter": FIGHTER, "hero": HERO, "coward": COWARD}


def write_family(folder, **changed):
    """A brain given as None is left out."""
    for name, text in (FAMILY | changed).items():
        if text is not None:
            (folder / f"{name}.yaml").write_text(text, "utf-8")
