"""The actions of `sartor memory`."""

from pathlib import Path

from sartor.cli.arguments.options import (
    ActionParser,
    Parser,
    language_options,
    origin_option,
    positive,
    reading_options,
)


def add_memory_actions(parser: Parser) -> None:
    actions = parser.add_subparsers(
        dest="action", required=True, metavar="ACTION", parser_class=ActionParser
    )

    def action(name: str, summary: str) -> Parser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.add_argument("store", type=Path, metavar="STORE", help="such as client.sartor")
        language_options(added)
        reading_options(added)
        if name != "add":
            origin_option(added)
        return added

    add = action("add", "put the pairs of files or folders into a store, making it if need be")
    add.add_argument("files", nargs="+", type=Path, metavar="FILE")
    add.add_argument(
        "--origin", metavar="LABEL", help="such as the client; default: the file's path"
    )
    add.add_argument("--aligned", action="store_true", help="two text files, aligned line by line")

    search = action("search", "show similar pairs, with the differences marked")
    search.add_argument(
        "text", nargs="?", metavar="TEXT", help="default: each line of standard input"
    )
    search.add_argument(
        "-n", type=positive, help="how many pairs (default: 5, or 20 in a concordance)"
    )
    search.add_argument(
        "--concordance", action="store_true", help="pairs that contain TEXT, on either side"
    )
    search.add_argument("--json", action="store_true", help="one object a text, with its matches")

    export = action("export", "write the pairs to a file")
    export.add_argument("output", type=Path, metavar="OUT", help="ending in .tmx or .tsv")
    export.add_argument(
        "--full-paths", action="store_true", help="keep the folders of origins, as for a backup"
    )

    remove = action("remove", "erase the pairs that meet all that is given")
    remove.add_argument(
        "texts", nargs="*", metavar="TEXT", help="a whole source or target, or both"
    )
    remove.add_argument("--containing", metavar="PHRASE", help="on either side, in any case")

    action("info", "count the pairs by languages and origin").add_argument(
        "--json", action="store_true"
    )
