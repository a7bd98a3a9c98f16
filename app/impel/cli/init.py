"""`impel init`."""

from pathlib import Path

from impel.cli.shared import note
from impel.content.examples import EXAMPLES, SCHEMA_COMMENT, WORLDS, example_sheets, example_text
from impel.content.folder import brain_files, brain_name, world_files, world_name
from impel.schema.json_schema import SCHEMA_FILE, WORLD_SCHEMA_FILE, schema_files


def init_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    taken = {brain_name(file) for file in brain_files(folder)}
    taken |= {f"{world_name(file)}.world" for file in world_files(folder)}
    for file, text in schema_files().items():
        (folder / file).write_text(text, encoding="utf-8")
    examples = dict.fromkeys(EXAMPLES, SCHEMA_FILE) | {f"{name}.world": WORLD_SCHEMA_FILE for name in WORLDS}
    for name, schema in examples.items():
        if name in taken:
            note(f"Kept your own {name}.")
            continue
        with (folder / f"{name}.yaml").open("x", encoding="utf-8") as stream:
            stream.write(f"{SCHEMA_COMMENT}./{schema}\n{example_text(name)}")
        print(folder / f"{name}.yaml")
        for sheet, data in example_sheets(folder, folder / f"{name}.yaml", example_text(name)).items():
            sheet.write_bytes(data)
            print(sheet)
    note('Next: "impel serve" opens them in the editor, and "impel test" runs their scenarios.')
