"""Languages, words, sentences, inline codes, and checks on a translation."""
