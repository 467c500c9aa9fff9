// Reads a JSON list of jobs, runs each in page.mjs, and writes the list of their results.
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const [folder, executablePath] = process.argv.slice(2);
const { chromium } = createRequire(join(folder, "package.json"))("playwright-core");
const jobs = JSON.parse(await text(process.stdin));
const imports = {
  three: "/modules/three/build/three.module.js",
  "three/addons/": "/modules/three/examples/jsm/",
  "@pixiv/three-vrm": "/modules/@pixiv/three-vrm/lib/three-vrm.module.js",
  "@pixiv/three-vrm-animation": "/modules/@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js",
};

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  // Every request is answered from here, so no server is needed.
  await page.route("**/*", (route) => {
    const [, kind, ...rest] = new URL(route.request().url()).pathname.split("/");
    if (kind === "modules") return route.fulfill({ path: join(folder, "node_modules", ...rest) });
    if (kind === "jobs") return route.fulfill({ path: jobs[rest[0]][rest[1]] });
    if (kind === "page.mjs") {
      const path = fileURLToPath(new URL("page.mjs", import.meta.url));
      return route.fulfill({ path, contentType: "text/javascript" });
    }
    const body = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    return route.fulfill({ body, contentType: "text/html" });
  });
  await page.goto("http://localhost/");
  const run = async (all) => JSON.stringify(await (await import("/page.mjs")).run(all));
  process.stdout.write(await page.evaluate(run, jobs));
} finally {
  await browser.close();
}
