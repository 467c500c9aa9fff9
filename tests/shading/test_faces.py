"""The faces of real characters."""

import pytest

import wgtoon as wt
from support import three_vrm
from support.dolls import sun
from support.pixels import share_within
from support.specks import speck_count
from wgtoon.scene.own_look import own_look

SUZUHAS = ["avatars/suzuha.vrm", "avatars/suzuha-1.0.vrm"]
SIZE = (400, 400)
ORBIT = [wt.Sun(), *(sun(bearing, 35) for bearing in range(0, 360, 30))]
VIEWS = [
    (wt.Camera.perspective((1, 1.2, 3.4), (0, 0.8, 0)), (720, 1280), wt.Sun().direction),
    (wt.Camera.perspective((-0.25, 1.45, 0.6), (0, 1.42, 0)), (640, 640), (0.8, 0.3, 0.3)),
    (wt.Camera.perspective((-1, 1.6, -1.4), (0, 1.1, 0)), (640, 640), (-1, 0.3, 0)),
]


def drawn(scene, look, camera, *lights, size=SIZE):
    scene.lights = list(lights)
    return wt.render(scene, look, camera, size=size, antialias=False)


def face_mask(scene, camera):
    black, white = wt.TwoBand(base_color="black"), wt.TwoBand(threshold=-2, show="lit")
    dim = wt.Sun(shadows=False)
    return drawn(scene, wt.Look(black, None, {"Face": white}), camera, dim)[..., 2] > 200


@pytest.mark.parametrize(("model", "yaw"), list(zip(SUZUHAS, (0, -28), strict=True)))
def test_suzuha_s_face_has_at_most_two_specks_wherever_the_sun_is(corpus, model, yaw):
    scene = wt.load(corpus / model)
    camera = wt.Camera.fit(scene, yaw, frame="face")
    face = face_mask(scene, camera)

    def counts(material):
        images = (drawn(scene, material.replace(show="lit"), camera, each) for each in ORBIT)
        return [speck_count(each[..., 0] > 187, face) for each in images]

    assert max(counts(wt.Look.load("anime").material)) <= 2
    assert max(counts(wt.TwoBand(softness=0))) >= 12


def test_shadows_leave_an_avatar_s_own_face_as_it_is(corpus):
    scene = wt.load(corpus / SUZUHAS[0])
    camera = wt.Camera.fit(scene, frame="face")
    face = face_mask(scene, camera)
    for light in ORBIT[::3]:
        plain = drawn(scene, None, camera, wt.Sun(light.direction, shadows=False))
        assert share_within(drawn(scene, None, camera, light)[face], plain[face], 1) > 0.995


@pytest.mark.parametrize(
    ("model", "has_face"),
    [
        ("characters/Godette.vrm", True),
        ("characters/Knight.glb", True),
        ("characters/Mage.glb", True),
        ("characters/RobotExpressive.glb", False),
        ("characters/CesiumMan.glb", False),
        ("characters/Fox.glb", False),
        ("avatars/cool_loops.vrm", False),
    ],
)
def test_only_a_model_with_a_face_is_drawn_differently(corpus, model, has_face):
    scene, material = wt.load(corpus / model), wt.Look.load("anime").material
    two_band = wt.TwoBand(**{name: getattr(material, name) for name in wt.TwoBand.parameters})
    ours, plain = (
        drawn(scene, each, None, wt.Sun(), size=(96, 96)) for each in (material, two_band)
    )
    assert (share_within(ours, plain, 1) < 1) == has_face


@pytest.fixture(scope="module")
def theirs(corpus):
    pictures = [three_vrm.picture(*view) for view in VIEWS]
    jobs = [three_vrm.job(corpus / m, springs=False, picture=p) for m in SUZUHAS for p in pictures]
    images = iter(moment.image for [moment] in three_vrm.run(jobs))
    return {model: [next(images) for _ in VIEWS] for model in SUZUHAS}


@pytest.mark.parametrize("model", SUZUHAS)
def test_an_avatar_s_own_materials_match_three_vrm(corpus, theirs, model):
    scene = wt.load(corpus / model)
    look = own_look(scene)
    bare = {name: each.material for name, each in look.overrides.items()}
    for (camera, size, way), expected in zip(VIEWS, theirs[model], strict=True):
        image = drawn(
            scene, wt.Look(look.material, None, bare), camera, wt.Sun(way, shadows=False), size=size
        )
        own = (image[..., 3] > 0) | (expected[..., 3] > 0)
        assert own.mean() > 0.1
        assert share_within(image[own], expected[own], 3) >= 0.99
