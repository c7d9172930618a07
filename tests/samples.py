"""Small files, written out by the tests."""


def tu(texts, attributes="", properties=""):
    variants = "".join(
        f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>' for language, text in texts.items()
    )
    return f"<tu {attributes}>{properties}{variants}</tu>"


def tmx(*units, prolog=""):
    return "\n".join([f'{prolog}<tmx version="1.4"><header/><body>', *units, "</body></tmx>"])
