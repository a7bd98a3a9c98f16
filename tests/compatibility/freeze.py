"""Promises whatever is newly public, and freezes new samples. It only ever adds."""

import sys

from scripts.bootstrap.dotnet import ensure_sdk
from tests.compatibility import samples, surface


def extend(file, lines, order=None):
    old = set(file.read_text("utf-8").splitlines())
    for line in sorted(lines - old):
        print(f"+ {line}")
    file.write_text("".join(f"{line}\n" for line in sorted(old | lines, key=order)), "utf-8", newline="\n")
    return old - lines


def main():
    ensure_sdk()
    samples.record_new_samples()
    frozen = {line.split()[1] for line in samples.CHECKSUMS.read_text("utf-8").splitlines()}
    checksums = samples.checksums()
    new = {line for line in checksums if line.split()[1] not in frozen}
    broken = extend(samples.CHECKSUMS, new, order=lambda line: line.split()[1]) - checksums
    broken |= extend(surface.LIST, set().union(*map(surface.found, surface.SECTIONS)))
    if broken:
        sys.exit("\n".join(["These were promised, and have changed or gone:", *sorted(broken)]))


if __name__ == "__main__":
    main()
