"""Pictures show, save and pickle themselves, and are otherwise plain arrays."""

import pickle

import gnomon
import numpy as np
import pytest
from models import decode_png


@pytest.fixture(scope="module")
def batch(model):
    return gnomon.render(model, size=(16, 10), turntable=3, background="transparent")


def test_a_picture_shows_itself_and_a_batch_a_contact_sheet(batch):
    assert np.array_equal(decode_png(batch[1]._repr_png_()), batch[1])
    assert np.array_equal(decode_png(batch[0, 2:, ::2, :3]._repr_png_())[..., :3], batch[0, 2:, ::2, :3])
    sheet = decode_png(batch._repr_png_())
    assert sheet.shape == (20, 32, 4)
    assert np.array_equal(sheet[:10, 16:], batch[1]) and np.array_equal(sheet[10:, :16], batch[2])


def test_what_is_no_picture_is_plain(batch):
    one = batch[0]
    plain = [
        one / 255,
        one + 1,
        one > 0,
        one.astype(np.float32),
        one.mean(axis=2),
        one[..., 3],
        one[0],
        one[:0],
    ]
    plain += [batch[:, 0], batch[..., :4, 0], one[one[..., 3] > 0], batch[batch[..., 3] > 0], one[None, None]]
    assert [type(array) for array in plain] == [np.ndarray] * len(plain)
    assert type(one.max()) is np.uint8 and type(one[0, 0, 0]) is np.uint8
    assert one.reshape(-1)._repr_png_() is None
    assert type(batch[[0, 2]]) is gnomon.Picture and all(type(each) is gnomon.Picture for each in batch)


def test_results_and_errors_pickle(batch, model):
    copy = pickle.loads(pickle.dumps(batch))
    assert type(copy) is gnomon.Picture and np.array_equal(copy, batch)
    with pytest.raises(FileNotFoundError) as raised:
        gnomon.render("lost.glb")
    error = pickle.loads(pickle.dumps(raised.value))
    assert type(error) is gnomon.MissingFileError and str(error) == str(raised.value)
    with pytest.raises(TypeError, match="each worker"):
        pickle.dumps(gnomon.Scene(model))


def test_save_loses_nothing(batch, tmp_path):
    batch[2].save(tmp_path / "a.png")
    assert np.array_equal(decode_png((tmp_path / "a.png").read_bytes()), batch[2])
    with pytest.raises(ValueError, match="transparency"):
        batch[0].save(tmp_path / "a.jpg")
    with pytest.raises(ValueError, match="one picture"):
        batch.save(tmp_path / "b.png")
    with pytest.raises(FileNotFoundError):
        batch[0].save(tmp_path / "lost/a.png")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
