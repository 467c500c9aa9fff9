import av
import numpy as np
import pytest

import wgtoon as wt
from wgtoon.core.images import over_white
from wgtoon.output.films import encoders
from wgtoon.output.films.encoders import Encoder

# The profile that is written into the file tells this stand-in from the software encoder.
WORKING = Encoder("libx264", {"crf": "12", "preset": "ultrafast", "profile": "baseline"})
ABSENT = Encoder("h264_of_no_such_card", {})
REFUSING = Encoder("libx264", {"crf": "no such number"})
GARBLING = Encoder("libx264", {"qp": "51", "preset": "ultrafast", "profile": "baseline"})


@pytest.mark.parametrize(
    ("hardware", "size", "switch", "is_used"),
    [
        ((ABSENT, REFUSING, WORKING), (1280, 720), "", True),
        ((ABSENT, REFUSING, GARBLING), (1280, 720), "", False),
        ((WORKING,), (1280, 720), "0", False),
        ((WORKING,), (320, 240), "", False),
        (encoders.HARDWARE_H264, (1280, 720), "", None),
    ],
)
def test_the_film_is_the_same_whichever_encoder_is_chosen(
    tmp_path, monkeypatch, capfd, hardware, size, switch, is_used
):
    monkeypatch.setattr(encoders, "HARDWARE_H264", hardware)
    monkeypatch.setenv("WGTOON_HARDWARE_VIDEO", switch)
    rows, columns = np.indices(size[::-1])
    image = np.full((*rows.shape, 4), (230, 90, 40, 255), np.uint8)
    image[(rows // 22 + columns // 14) % 2 == 0] = (20, 60, 200, 255)
    wt.save_film([image] * 3, tmp_path / "film.mp4", fps=12)
    assert capfd.readouterr() == ("", "")
    with av.open(tmp_path / "film.mp4") as film:
        frames, tags = list(film.decode(video=0)), film.streams.video[0].codec_context
        assert is_used in (None, "Baseline" in tags.profile)
        assert (tags.colorspace, tags.color_trc) == (1, 13)
    assert [each.time for each in frames] == pytest.approx([0, 1 / 12, 2 / 12])
    errors = np.abs(frames[-1].to_ndarray(format="rgba").astype(int) - image)
    assert errors[11::22, 7::14].max() <= 5


def test_every_level_is_laid_on_white_to_the_nearest_byte():
    level, alpha = np.indices((256, 256))
    image = np.dstack([level, level, 255 - level, alpha]).astype(np.uint8)
    share = alpha[..., None] / 255
    laid = over_white(image)
    assert np.array_equal(laid[..., :3], np.rint(image[..., :3] * share + 255 * (1 - share)))
    assert (laid[..., 3] == 255).all()
