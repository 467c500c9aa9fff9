"""Times posing a character: `python -m benchmarks.acting MODEL CLIP_FILE`."""

import sys
import time

import wgtoon as wt

FPS = 30


def main(model: str, clip_file: str) -> None:
    scene = wt.load(model)
    started = time.thread_time()
    clip = scene.add_clip(clip_file)
    print(f"Adding the clip: {1000 * (time.thread_time() - started):.0f} ms")
    count = max(round(scene.clips[clip] * FPS), 1)
    for lap in ("First", "Second"):
        started = time.thread_time()
        for frame in range(count):
            scene.pose(clip, frame / FPS)
        print(f"{lap} play: {1000 * (time.thread_time() - started) / count:.2f} ms a frame")


if __name__ == "__main__":
    main(*sys.argv[1:])
