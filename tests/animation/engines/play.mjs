// Draws every frame of a sheet in a grid with Phaser, and then lets each animation play.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [modules, executablePath, folder] = process.argv.slice(2);
const { chromium } = createRequire(join(modules, "package.json"))("playwright-core");

function play(job) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.aseprite("hero", "hero.png", "hero.json");
        this.load.aseprite("shadow", "hero.shadow.png", "hero.shadow.json");
      },
      create() {
        for (const { name, frame, x, y } of job.shown) {
          for (const key of ["shadow", "hero"]) {
            const sprite = this.add.sprite(x, y, key);
            this.anims.createFromAseprite(key, undefined, sprite);
            sprite.play({ key: name, startFrame: frame }).stop();
          }
        }
        this.anims.createFromAseprite("hero");
        const played = {};
        for (const name of job.names) {
          const sprite = this.add.sprite(0, 0).setVisible(false).play(name);
          const { frames } = sprite.anims.currentAnim;
          const seconds = frames.reduce((sum, each) => sum + each.duration, 0) / 1000;
          played[name] = { frames: [0], seconds };
          sprite.on("animationupdate", (_, frame) => played[name].frames.push(frame.index - 1));
        }
        this.time.delayedCall(1000 * job.seconds, () =>
          this.renderer.snapshot((image) => resolve({ played, picture: image.src })),
        );
      },
    };
    const [width, height] = job.size;
    new Phaser.Game({ width, height, scene, pixelArt: true, backgroundColor: "#ffffff" });
  });
}

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  // Every request is answered from here, so no server is needed.
  await page.route("**/*", (route) => {
    const name = new URL(route.request().url()).pathname.slice(1);
    if (name.startsWith("hero")) return route.fulfill({ path: join(folder, name) });
    return route.fulfill({ body: "<body></body>", contentType: "text/html" });
  });
  await page.goto("http://localhost/");
  await page.addScriptTag({ path: join(modules, "node_modules/phaser/dist/phaser.min.js") });
  const job = JSON.parse(readFileSync(join(folder, "job.json")));
  process.stdout.write(JSON.stringify(await page.evaluate(play, job)));
} finally {
  await browser.close();
}
