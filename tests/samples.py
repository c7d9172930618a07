"""Small files, written out by the tests."""


def tu(texts, attributes="", properties=""):
    variants = "".join(
        f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>' for language, text in texts.items()
    )
    return f"<tu {attributes}>{properties}{variants}</tu>"


def tmx(*units, prolog=""):
    return "\n".join([f'{prolog}<tmx version="1.4"><header/><body>', *units, "</body></tmx>"])


def xliff_1(*units, attributes='source-language="en" target-language="de"'):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">\n'
        f'<file original="a" datatype="plaintext" {attributes}><body>\n'
        + "\n".join(units)
        + "\n</body></file></xliff>\n"
    )


def trans_unit(source, target="", attributes=""):
    start = f'<trans-unit id="{len(source)}" {attributes}'.strip() + ">"
    return f"{start}<source>{source}</source>{target}</trans-unit>"


def xliff_2(*segments):
    units = "".join(f'<unit id="u{n}">{segment}</unit>' for n, segment in enumerate(segments))
    namespace = "urn:oasis:names:tc:xliff:document:2.0"
    start = f'<xliff xmlns="{namespace}" version="2.0" srcLang="en" trgLang="de">'
    return f'{start}<file id="f">{units}</file></xliff>'
