from sartor.text.words import WORD, words


def test_the_fast_way_to_words_equals_the_general_one():
    for character in map(chr, range(0x2100)):
        assert words(f"a{character}b") == WORD.findall(f"a{character}b"), hex(ord(character))
