"""`sartor grammar extract`."""

from argparse import Namespace

from sartor.cli.display import counted, progress, say
from sartor.cli.grammar.options import filter_of
from sartor.cli.grammar.pairs import tokenised_pairs
from sartor.cli.output import open_output
from sartor.engines.hiero.extraction.corpus import Corpus, Limits
from sartor.engines.hiero.extraction.features import COUNTED
from sartor.engines.hiero.extraction.on_demand import extract_for
from sartor.engines.hiero.extraction.whole import extract_all
from sartor.engines.hiero.plain import as_bitext, read_sentences
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.writing import Writer
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError


def run(arguments: Namespace) -> None:
    limits = Limits(
        arguments.span, arguments.target_span, (arguments.symbols,) * 3, not arguments.loose
    ).checked()
    chosen, path = filter_of(arguments) or Filter(), arguments.sentences
    with open_output(arguments.output, [*arguments.pairs, *arguments.memory, path]) as output:
        sentences = path and list(
            read_sentences(path, arguments.encoding, is_tokenised=arguments.tokenized)
        )
        vocabulary = SymbolTable()
        bitext = as_bitext(tokenised_pairs(arguments), vocabulary)
        if not len(bitext.links):
            raise SartorError("there are no pairs with linked words to extract rules from")
        corpus, writer, rules = Corpus.of(bitext, limits), Writer.of(vocabulary.words, COUNTED), 0
        if path:
            parts = extract_for(corpus, list(map(vocabulary.known, sentences)), chosen)
        else:
            parts = extract_all(corpus, chosen)
        for grammar in progress(parts, "Extracting", len(sentences) if path else None, "parts"):
            output.writelines(writer.chunks(grammar))
            rules += len(grammar.rules)
    say(counted(rules, "rule"))
