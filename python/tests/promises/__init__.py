"""What a build of gridwave promises its users, as sets of facts of the form `subject: claim`.

`scripts/record-release` writes a release's facts to `releases/COMMIT/`, and `test_releases.py`
checks that each is still true.
"""

from pathlib import Path

RELEASES = Path(__file__).parents[1] / "releases"

CHANGED_DEFAULTS = (
    "defaults moves to 4",
    "defaults speed to 1",
    # A crowd's people are whole, so these print as integers.
    ".people_safe is number",
    ".people_trapped is number",
)
"""The claims that were broken on purpose. `CHANGELOG.md` gives the upgrade step for each."""


def read(path: Path) -> set[str]:
    return set(path.read_text("utf-8").splitlines())


def write(path: Path, facts: set[str]) -> None:
    path.write_text("".join(f"{fact}\n" for fact in sorted(facts)), "utf-8")


def broken(released: set[str], current: set[str]) -> list[str]:
    """Each released fact that is lost, and each new requirement of a released subject."""
    subjects = {fact.partition(": ")[0] for fact in released}

    def is_requirement(fact: str) -> bool:
        subject, _, claim = fact.partition(": ")
        return subject in subjects and claim.startswith("requires ")

    kept = {fact for fact in released if not fact.endswith(CHANGED_DEFAULTS)}
    lost = [f"lost: {fact}" for fact in kept - current if not is_requirement(fact)]
    new = [f"new: {fact}" for fact in current - released if is_requirement(fact)]
    return sorted(lost + new)
