"""`sartor check`."""

from argparse import Namespace

from sartor.cli.display import as_json, counted, say
from sartor.cli.opening import open_memory
from sartor.errors import SartorError
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.memory import Memory
from sartor.review import check_file
from sartor.text.languages import Language, Languages

FAULTY = 3  # the exit status, which 1 and 2 leave for a check that could not be made


def run(arguments: Namespace) -> int:
    file, names = arguments.file, (arguments.source, arguments.target)
    if file.is_dir():
        raise SartorError(f"{file}: a folder; name one file of it")
    source, target = (Language.parse(name) if name else None for name in names)
    options = ReadOptions(source, target, tuple(arguments.columns), arguments.encoding)

    def memory_for(languages: Languages) -> Memory:
        arguments.source, arguments.target = languages  # for a table that does not name them
        return open_memory(arguments)

    skipped = [name.lower() for name in arguments.skip or ()]
    checked = check_file(file, options, memory_for, arguments.glossary, skipped)
    for faulty in checked.faulty:
        if arguments.json:
            print(as_json(faulty))
        else:
            for warning in faulty.warnings:
                print(f"{file}, {faulty.place}:", *warning.split())
    left_out = (f", {n:,} left out ({why})" for why, n in checked.report.skipped.most_common())
    done = counted(checked.report.read, "segment")
    say(f"{file}: {done} checked, {len(checked.faulty):,} with warnings{''.join(left_out)}")
    return FAULTY if checked.faulty else 0
