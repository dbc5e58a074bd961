"""Records the promises of the gridwave that Python imports, in the folder given."""

import sys
from pathlib import Path

from promises import command_line, pickles, signatures, write

folder = Path(sys.argv[1]).resolve()
folder.mkdir(parents=True)
write(folder / "python.txt", signatures.facts())
write(folder / "flags.txt", command_line.flag_facts(command_line.completions()))
write(folder / "json.txt", command_line.json_facts(command_line.answers()))
pickles.store(folder)
write(folder / "pickles.txt", pickles.facts(folder))
