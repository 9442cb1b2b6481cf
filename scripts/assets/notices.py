"""Writes licenses/crates.txt: every crate that daylit is built from, and each of their licence texts once."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|^ofl|^ufl", re.IGNORECASE)
# Source files, and the GPL where it is an alternative that daylit does not take.
NOT_OURS = re.compile(r"\.(rs|py|json)$|GPL")
APACHE = re.compile(r"Apache License\s+Version 2\.0, January 2004.*END OF TERMS AND CONDITIONS", re.DOTALL)
APACHE_APPENDIX = re.compile(r"APPENDIX: How to apply.*?third-party archives\.", re.DOTALL)


def crates(manifest: Path) -> list[dict[str, Any]]:
    """The dependencies on any of the platforms, without those that only build or test."""
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    command = ["cargo", "metadata", "--locked", "--format-version=1", f"--manifest-path={manifest}", *platforms]
    metadata = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached, waiting = set(), [metadata["resolve"]["root"]]
    while waiting:
        for edge in edges[waiting.pop()]:
            if edge["pkg"] not in reached and any(use["kind"] is None for use in edge["dep_kinds"]):
                reached.add(edge["pkg"])
                waiting.append(edge["pkg"])
    return sorted((crate for crate in metadata["packages"] if crate["id"] in reached), key=lambda crate: crate["name"])


def texts(crate: dict[str, Any]) -> list[str]:
    """The notices in a crate, its fonts' among them, with the Apache License's long text left out."""
    folder = Path(crate["manifest_path"]).parent
    files = [file for file in folder.rglob("*") if NOTICE.search(str(file.relative_to(folder))) and file.is_file()]
    files = sorted({*files, *folder.glob("fonts/*.txt")})
    found = (file.read_text("utf-8", "replace") for file in files if not NOT_OURS.search(file.name))
    return [APACHE_APPENDIX.sub("", APACHE.sub("[The Apache License 2.0: see LICENSE-APACHE]", text)) for text in found]


def build(assets: Path) -> None:
    lines = ["daylit is built from these crates. The source of each is at https://crates.io/crates/NAME/VERSION.\n"]
    wording: dict[str, str] = {}
    users = defaultdict(set)
    for crate in crates(assets.parent / "Cargo.toml"):
        notices = texts(crate)
        # A crate that ships no text is credited by its authors' names.
        authors = "" if notices else ", ".join(re.sub(r"\s*<.*>", "", author) for author in crate["authors"])
        terms = crate["license"] or "see its text"
        lines.append(f"{crate['name']} {crate['version']}: {terms}" + (f", by {authors}" if authors else ""))
        for text in notices:
            words = " ".join(text.split())
            wording.setdefault(words, "\n".join(line.rstrip() for line in text.strip().splitlines()))
            users[words].add(crate["name"])
    lines += [f"\n---- {', '.join(sorted(users[words]))} ----\n\n{text}" for words, text in wording.items()]
    (assets / "licenses" / "crates.txt").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
