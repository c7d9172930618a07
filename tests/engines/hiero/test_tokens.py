import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.hiero.plain import tokens_of
from sartor.engines.hiero.tokens import detokenise, is_padded, spans_of, tokenise


@pytest.mark.parametrize(
    ("text", "tokens", "pads"),
    [
        ('Open "X1" (now).', 'Open "￭ X1 ￭" (￭ now ￭) ￭.', True),
        ("l'été\u00a0: 1,500.25 kg", "l ￭'￭ été \u00a0: 1,500.25 kg", True),
        ("fileX1s and 10kg", "file ￭ X1 ￭ s and 10kg", True),
        ("无法将 URL 转换：X1。", "无 法 将 URL 转 换 ： X1 。", True),
        ("打开“X1”的PDF文件", "打 开 ￭“￭ X1 ￭”￭ 的 PDF 文 件", False),
        ("กข คง", "ก ข ▁ ค ง", True),
    ],
)
def test_text_comes_back_from_its_tokens(text, tokens, pads):
    assert tokenise(text) == tokens.split(" ")
    assert detokenise(tokenise(text), pads) == text


@given(st.text("abÄX12.,-\"' ()%€", max_size=30))
def test_any_spaced_text_comes_back(text):
    tokens = tokenise(text)
    assert detokenise(tokens, pads=True) == " ".join(text.split())
    assert "".join(text[slice(*span)] for span in spans_of(tokens, text)) == text.replace(" ", "")


def test_padding_follows_the_majority():
    assert is_padded(["打开 PDF", "保存 X1", "打开PDF"])
    assert not is_padded(["打开 PDF", "保存X1", "打开PDF"])


def test_plain_tokens_cannot_pass_for_markup():
    tokens = tokens_of("a ||| [X,1] <s> [ | <unk>", is_tokenised=True)
    assert tokens == ["a", "&#124;||", "&#91;X,1]", "&#60;s>", "[", "|", "<unk>"]
    assert tokens_of("It's X1s.", is_tokenised=False) == ["it", "'", "s", "x1", "s", "."]
