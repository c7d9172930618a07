from sartor.text.identification import rank_languages
from sartor.text.languages import Language


def test_a_language_is_ranked_though_the_identifier_has_another_code_for_it():
    english, bokmal = among = [Language.parse("en"), Language.parse("nb")]
    ranked = rank_languages("Jeg kan ikke åpne denne filen, fordi den er låst.", among)
    assert [language for language, _ in ranked] == [bokmal, english]
