"""Keywords give the command's pictures, and wrong ones are refused in Python's terms."""

import datetime
import json
import os
import re
import time
import zoneinfo
from fractions import Fraction
from pathlib import Path

import gnomon
import numpy as np
import pytest
from gnomon._keywords import FileKeywords
from models import decode_png, write_model

SIZE = (32, 18)
UTC = datetime.timezone.utc
needs_tzdata = pytest.mark.skipif(not os.path.exists("/usr/share/zoneinfo/Europe/Paris"), reason="no tzdata")


class Tensor:
    """Stands for an array of another library, which is no Sequence."""

    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return np.array(self.value, dtype)


# The keywords, the same as flags, and the length of the leading axis.
CASES = [
    ({}, "", None),
    (
        {
            "sun": np.float32([270, 15]),
            "sun_angle": 3,
            "ground": False,
            "background": (255, 128, 0),
            "samples": 1,
        },
        "--sun 270,15 --sun-angle 3 --ground off --background ff8000 --samples 1",
        None,
    ),
    (
        {
            "lamp": [(2, 3, 2, 100, "808080"), (-2, 2, 1, 30, 9, (1, 0, 0))],
            "no_shadow": [1],
            "brighten": -0.5,
        },
        "--lamp 2,3,2,100,#808080 --lamp -2,2,1,30,9,ff0000 --no-shadow 1 --brighten -0.5",
        None,
    ),
    (
        {
            "eye": Tensor([2, 1 / 3, 3]),
            "target": [0, Tensor(0.1), 0],
            "fov": Tensor(50),
            "hide": frozenset(["Lid"]),
            "shadows": False,
            "tonemap": "none",
        },
        "--eye 2,0.3333333333333333,3 --target 0,0.1,0 --fov 50 --hide Lid --shadows off --tonemap none",
        None,
    ),
    (
        {"view": ["top", (150, 20)], "ortho": True, "variant": "all", "background": "transparent"},
        "--view top,150,20 --ortho --variant all --background transparent",
        4,
    ),
    (
        {"view": ["left"], "ortho": 2.5, "glass": ["Lid"], "sun": None},
        "--view left --ortho 2.5 --glass Lid",
        1,
    ),
    ({"turntable": 5, "frames": range(1, 4), "studio": True}, "--turntable 5 --frames 1-3 --studio", 3),
    ({"views": 3, "fov": 40}, "--views 3 --fov 40", 3),
    ({"turntable": 3, "ortho": True}, "--turntable 3 --ortho", 3),
    ({"turntable": 3, "turn_model": True}, "--turntable 3 --turn-model", 3),
    ({"frames": (1, 2), "fps": Fraction(7, 2), "time": 0.1}, "--frames 1-2 --fps 7/2 --time 0.1", 2),
    (
        {
            "place": (51.5, -0.1),
            "at": Tensor([datetime.datetime(2026, 3, 21, h, tzinfo=UTC) for h in (8, 12)]),
            "north": 20,
        },
        "--place 51.5,-0.1 --at 2026-03-21T08:00Z,12:00 --north 20",
        2,
    ),
    pytest.param(
        {"place": (48.9, 2.4), "at": "2026-03-28T09:00/2026-03-29T09:00/1d", "zone": "europe/paris"},
        "--place 48.9,2.4 --at 2026-03-28T09:00+01:00,2026-03-29T09:00+02:00",
        2,
        marks=needs_tzdata,
    ),
]


@pytest.mark.parametrize("keywords, flags, count", CASES)
def test_pictures_are_the_commands(model, command, tmp_path, keywords, flags, count):
    report = command("render", model, "--size", "32x18", "-o", tmp_path / "a.png", "--json", *flags.split())
    expected = [decode_png(Path(o["path"]).read_bytes()) for o in json.loads(report)["files"][0]["outputs"]]
    pictures = gnomon.render(model, size=SIZE, **keywords)
    assert pictures.dtype == np.uint8
    assert pictures.shape == ((count,) if count else ()) + (18, 32, 4)
    assert pictures.tobytes() == np.array(expected).tobytes()
    assert len({one.tobytes() for one in expected}) == (count or 1)
    if keywords.get("variant") != "all":
        assert np.array_equal(gnomon.Scene(model, **keywords).render(size=SIZE), pictures)


def test_each_flag_has_a_typed_keyword(command):
    flags = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command("render", "--help"), re.MULTILINE))
    # The signatures of render() name the other three.
    keywords = {*FileKeywords.__annotations__, "output", "show", "json"}
    assert {flag.replace("-", "_") for flag in flags} - {"help", "version"} == keywords


@pytest.mark.parametrize(
    "keywords, kind, message",
    [
        ({"sun_angel": 2}, TypeError, "unknown keyword 'sun_angel'; did you mean 'sun_angle'?"),
        ({"width": None}, TypeError, "did you mean 'size'?"),
        ({"size": (0, 5)}, ValueError, "size= takes WxH, each from 1 to 16384"),
        ({"size": (3.5, 5)}, ValueError, "size= takes"),
        ({"sun": {}}, TypeError, "sun= takes AZ,EL, not {}"),
        ({"studio": "no"}, TypeError, "studio= takes True or False"),
        ({"fov": True}, TypeError, "fov= takes DEG"),
        ({"fov": float("nan")}, ValueError, "fov= takes a number"),
        ({"turn_model": True}, ValueError, "turn_model= goes with turntable="),
        ({"show_light": 0}, ValueError, 'show_light= goes with show="light"'),
        ({"show": "normal"}, ValueError, "did you mean 'normals'?"),
        ({"show": []}, ValueError, "no output"),
        ({"background": (0.5, 128, 0)}, ValueError, "a colour is"),
        ({"view": [(1, 2, 3, 4)]}, ValueError, "view= takes"),
        ({"frames": range(0, 9, 2)}, ValueError, "step of 1"),
        ({"hide": "Li\0d"}, ValueError, "null character"),
        ({"hide": "Lit"}, ValueError, "did you mean 'Lid'"),
        ({"camera": 3}, ValueError, "no camera '3'"),
        ({"variant": "Plum"}, ValueError, "Cherry"),
        (
            {"place": (0, 0), "at": datetime.datetime.fromisoformat("2026-01-01")},
            ValueError,
            "give zone= a name",
        ),
        ({"skip_existing": True}, ValueError, "output="),
        ({"sky": "lost.hdr"}, FileNotFoundError, "lost.hdr"),
        ({"device": "cpu", "tracer": "beam"}, gnomon.Error, 'tracer="beam" needs a Vulkan device'),
        ({"size": (16384, 16384), "turntable": 10**6}, MemoryError, "render_batches"),
    ],
)
def test_wrong_keywords_are_named(model, keywords, kind, message):
    with pytest.raises(kind, match=re.escape(message)) as raised:
        gnomon.render(model, **{"size": SIZE, **keywords})
    assert kind is TypeError or isinstance(raised.value, gnomon.Error)


def test_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="^--sun.glb: "):
        gnomon.render("--sun.glb")
    with pytest.raises(TypeError, match="source must be"):
        gnomon.render(7)
    Path("broken.glb").write_text("no model")
    with pytest.raises(gnomon.Error, match="broken.glb") as raised:
        gnomon.render("broken.glb")
    assert not isinstance(raised.value, FileNotFoundError)
    with pytest.raises(FileNotFoundError):
        gnomon.Scene(Path("shadows"))
    assert gnomon.Scene("shadows").info.light_count == 2


def test_a_files_faults_are_warnings_and_guesses_are_logged(tmp_path, caplog, capfd):
    lost = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    path = write_model(
        tmp_path / "a.glb", materials=[lost] * 3, textures=[{"source": 0}], images=[{"uri": "lost.png"}]
    )
    with pytest.warns(gnomon.FileWarning) as caught:
        gnomon.render(path, size=SIZE, device="cpu")
    assert caught[0].filename == __file__
    with pytest.raises(gnomon.Error, match=re.escape(str(caught[0].message)[-20:])):
        gnomon.Scene(path, strict=True)

    path = write_model(
        tmp_path / "b.glb",
        extensionsRequired=["KHR_materials_volume"],
        extensionsUsed=["KHR_materials_volume"],
    )
    gnomon.render(path, size=SIZE, device="cpu")
    assert [r.name for r in caplog.records if "without refraction" in r.message] == ["gnomon"]
    assert capfd.readouterr() == ("", "")


@needs_tzdata
def test_a_zone_leaves_the_process_alone(model):
    before = time.localtime(0)
    noon = datetime.datetime.fromisoformat("2026-07-01T12:00")
    sydney = zoneinfo.ZoneInfo("Australia/Sydney")
    where = {"size": SIZE, "place": (-33.9, 151.2)}
    expected = gnomon.render(model, at="2026-07-01T02:00Z", **where)
    assert np.array_equal(gnomon.render(model, at=noon, zone=sydney, **where), expected)
    assert np.array_equal(gnomon.render(model, at=noon.replace(tzinfo=sydney), **where), expected)
    time.tzset()
    assert time.localtime(0) == before


def test_paths_need_not_be_utf_8(model, tmp_path):
    picture, poses = (tmp_path / os.fsdecode(b"\xff\\x41\\." + ending) for ending in (b"png", b"json"))
    assert gnomon.render(model, output=picture, size=(2, 2), device="cpu") == [picture]
    gnomon.render(model, poses=bytes(poses), size=(2, 2))
    assert sorted(tmp_path.iterdir()) == [poses, picture]


def test_output_writes_files_as_the_command_does(model, tmp_path):
    paths = gnomon.render(model, output=tmp_path / "turn.png", size=SIZE, turntable=2)
    assert paths == [tmp_path / "turn_0000.png", tmp_path / "turn_0001.png"]
    assert np.array_equal(decode_png(paths[1].read_bytes()), gnomon.render(model, size=SIZE, turntable=2)[1])
    paths[0].unlink()
    again = {
        "output": tmp_path / "turn.png",
        "size": SIZE,
        "turntable": 2,
        "skip_existing": True,
        "json": True,
    }
    assert [o["kept"] for o in gnomon.render(model, **again)["files"][0]["outputs"]] == [False, True]

    with pytest.raises(FileNotFoundError, match="lost.glb"):
        gnomon.render([tmp_path / "lost.glb", model], output=tmp_path / "all", size=SIZE)
    assert (tmp_path / "all/model.png").exists()
    with pytest.raises(ValueError, match="a.doc"):
        gnomon.render(model, output=tmp_path / "a.doc")
