from lxml import html

from sartor.evaluation.page import page
from sartor.evaluation.plots import Point, scatter


def test_labels_stay_text_and_do_not_cover_each_other():
    points = [Point(label, 1, 1, (1, 1)) for label in ("<script>", "b")]
    document = html.fromstring(page("<i>", scatter({"s": points}, "x", "y")))
    assert not document.xpath("//script | //i")
    first, second = (float(*document.xpath(f"//text[.='{p.label}']/@y")) for p in points)
    assert abs(first - second) >= 13
