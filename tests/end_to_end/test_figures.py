"""Pictures, the page and LaTeX, as a paper needs them."""

import re
import shutil
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import made_up_report, many_datasets
from programs import FIXTURES, refusal, run, save
from showing import Page, needs_gnuplot, shown, svg_texts

FIXTURE = FIXTURES / "report-1.json"
SVG = "{http://www.w3.org/2000/svg}"


def line_colours(svg):
    """For each name in a key, the colours that it is drawn in."""
    colours = {}
    for group in ElementTree.fromstring(svg).iter(SVG + "g"):
        name = "".join(group.itertext()).split()
        if group.get("id", "").startswith("gnuplot_plot") and name[-1].startswith("m"):
            strokes = {path.get("stroke") for path in group.iter(SVG + "path")} - {None}
            colours.setdefault(name[-1], set()).update(strokes)
    return colours


@needs_gnuplot
def test_a_method_keeps_its_colour_in_every_panel():
    methods = {"one": range(7), "two": [7, 0, 8, 1], "three": [8, 3, 7]}
    errors = {name: {f"m{m}": 0.1 + m / 100 for m in some} for name, some in methods.items()}
    colours = line_colours(shown(save("r.json", made_up_report(errors)), "--plot", "curve"))
    assert [len(colours[f"m{m}"]) for m in range(9)] == [1] * 9
    assert len(set.union(*(colours[f"m{m}"] for m in range(7)))) == 7


@needs_gnuplot
def test_size_title_labels_and_log_axes_can_be_set():
    words = [FIXTURE, "--plot", "curve", "--title", "A title", "--x-label", "time"]
    words += ["--y-label", "mistakes", "--label", "bflo=Belief flow"]
    svg = shown(*words, "--size", "900x400")
    assert {"A title", "time", "mistakes", "Belief flow", "noisy"} <= set(svg_texts(svg))
    assert ElementTree.fromstring(svg).get("viewBox") == "0 0 900 400"
    assert "400" in svg_texts(svg)
    ticks = svg_texts(shown(*words, "--log", "x,y"))
    assert {"100", "200", "500", "1000"} <= set(ticks)
    assert "400" not in ticks
    for size, dots in (("900x400", (900, 400)), ("7x3in", (2016, 864))):
        run("beliefbench", "report", *words, "--size", size, "--output", "a.png")
        assert struct.unpack(">II", Path("a.png").read_bytes()[16:24]) == dots


@pytest.mark.parametrize(
    "words",
    ["--size 800", "--size 0x5", "--size 90x90", "--size 1e9x500", "--log z", "--label x=y"],
)
def test_a_bad_picture_setting_is_refused(words):
    said = refusal("beliefbench", "report", FIXTURE, "--plot", "curve", *words.split())
    assert words.split()[0] in said


@needs_gnuplot
def test_the_plots_over_many_data_sets():
    save("r.json", many_datasets())
    ranks = svg_texts(shown("r.json", "--plot", "ranks"))
    assert {"best", "1.00", "odd", "2.50", "worst", "4.00", "mean rank"} <= set(ranks)
    cost = svg_texts(shown("r.json", "--plot", "cost", "--against", "worst"))
    assert {"best", "even", "ratio to worst", "online error on 12 data sets"} <= set(cost)
    for plot in ("ranks", "cost"):
        assert (
            run("beliefbench", "report", "r.json", "--plot", plot, "--output", "a.pdf").stderr == ""
        )


@needs_gnuplot
@pytest.mark.parametrize("plot", ["curve", "ranks", "cost"])
def test_names_stay_text_in_svg(plot):
    names = {"a]]>b": "a]]>b", "&#x0;&lt;": "&#x0;&lt;", "c\ufffe\u202e": "c\\ufffe\\u202e"}
    save("r.json", made_up_report({"d": dict.fromkeys(names, 0.1)}))
    assert set(names.values()) <= set(svg_texts(shown("r.json", "--plot", plot)))


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv", "html"])
def test_no_output_holds_a_control_or_a_direction_override(form):
    name = "a\x9b2J\u202eb\u2028"
    save("r.json", made_up_report({name: {name: 0.1, "other": 0.2}}))
    text = shown("r.json", "--view", "summary,ranks,paired,data,wins", "--format", form)
    assert "u009b2J" in text
    assert not set(text) & set("\x9b\u202e\u2028")


def test_the_page_opens_with_findings_and_contents():
    html = shown(save("r.json", many_datasets()), "--format", "html")
    assert html.index("beyond noise: best") < html.index("<nav>") < html.index("<table>")
    links = {address[1:] for address in Page(html).addresses if address.startswith("#")}
    assert len(links) >= 5
    assert links == set(re.findall(r'<h[23] id="([^"]+)"', html))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    ("options", "packages"), [("", ""), ("12pt", ""), ("twocolumn", ",graphicx")]
)
def test_latex_compiles_and_fits_the_page(options, packages):
    names = ["WM" * 40, "/a/long/path" * 6, "数据 é þ", "a_b&c%$#{}~^\\`<|>", "[x]", "*"]
    odd = made_up_report({name: dict.fromkeys(names, 0.1) for name in names[:4]})
    tall = made_up_report({"d": {f"m{index}": index / 100 for index in range(90)}})
    run("beliefflow-lr", "--json", "real.json")
    views = ["--view", "summary,ranks,paired,data,wins"]
    parts = [
        shown(save("many.json", many_datasets()), *views, "--format", "latex"),
        shown(save("odd.json", odd), *views, "--format", "latex"),
        shown(save("tall.json", tall), "--format", "latex"),
        shown("real.json", "--view", "summary,paired", "--metric", "all", "--format", "latex"),
    ]
    head = f"\\documentclass[{options}]{{article}}\\usepackage{{booktabs{packages}}}"
    body = "\\clearpage\n".join(parts)
    Path("a.tex").write_text(f"{head}\\begin{{document}}\n{body}\\end{{document}}\n", "utf-8")
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a.tex"]
    done = subprocess.run(words, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall("Overfull.*|Float too large.*", done.stdout) == []
