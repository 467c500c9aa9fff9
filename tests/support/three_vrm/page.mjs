// Runs in the browser. __init__.py describes a job and its result.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from "@pixiv/three-vrm-animation";

const loader = new GLTFLoader()
  .register((parser) => new VRMLoaderPlugin(parser))
  .register((parser) => new VRMAnimationLoaderPlugin(parser));
let renderer;

export async function run(jobs) {
  const results = [];
  for (const [at, job] of jobs.entries()) results.push(await play(job, `/jobs/${at}`));
  return results;
}

async function play(job, folder) {
  const gltf = await loader.loadAsync(`${folder}/model`);
  const { vrm } = gltf.userData;
  const nodes = await gltf.parser.getDependencies("node");
  const names = gltf.parser.json.nodes.map((node, at) => node.name ?? `${at}`);
  const springs = [...(vrm.springBoneManager?.joints ?? [])].map((j) => names[nodes.indexOf(j.bone)]);
  VRMUtils.rotateVRM0(vrm);

  const mixer = new THREE.AnimationMixer(vrm.scene);
  let seconds = 1;
  if (job.clip) {
    const [animation] = (await loader.loadAsync(`${folder}/clip`)).userData.vrmAnimations;
    const clip = createVRMAnimationClip(animation, vrm);
    mixer.clipAction(clip).play();
    seconds = clip.duration;
  }
  const count = Math.round(60 * seconds);
  const advance = (step, delta) => {
    mixer.setTime(((step % count) * seconds) / count);
    for (const [name, weight] of Object.entries(job.expression)) {
      vrm.expressionManager.setValue(name, weight);
    }
    vrm.update(job.springs ? delta : 0);
    vrm.scene.updateMatrixWorld(true);
  };
  advance(0, 0);
  vrm.springBoneManager?.reset();

  let step = 0;
  return job.times.map((time) => {
    const last = job.laps * count + Math.round((time * count) / seconds);
    while (step < last) advance(++step, seconds / count);
    const [worlds, weights] = [{}, {}];
    nodes.forEach((node, at) => {
      worlds[names[at]] = node.matrixWorld.toArray();
      const mesh = [node, ...node.children].find((each) => each.morphTargetInfluences);
      if (mesh && "mesh" in gltf.parser.json.nodes[at]) {
        weights[names[at]] = [...mesh.morphTargetInfluences];
      }
    });
    return { worlds, weights, springs, pixels: job.picture && draw(vrm, job.picture) };
  });
}

function draw(vrm, { size: [width, height], half, flat, sun, outlines, ...view }) {
  renderer ??= new THREE.WebGLRenderer({ alpha: true, antialias: false });
  renderer.setSize(width, height);
  const aspect = width / height;
  const camera = flat
    ? new THREE.OrthographicCamera(-half * aspect, half * aspect, half, -half, 0.01, 100)
    : new THREE.PerspectiveCamera((360 / Math.PI) * Math.atan(half), aspect, 0.05, 100);
  camera.position.fromArray(view.position);
  camera.up.fromArray(view.up);
  camera.lookAt(...view.target);
  // three.js divides a light by pi.
  const light = new THREE.DirectionalLight(0xffffff, Math.PI);
  light.position.fromArray(sun);
  vrm.scene.traverse((each) => {
    each.frustumCulled = false;
    for (const material of [each.material ?? []].flat()) {
      if (material.isOutline) material.visible = outlines;
    }
  });
  renderer.render(new THREE.Scene().add(vrm.scene, light), camera);

  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return btoa(Array.from(pixels, (each) => String.fromCharCode(each)).join(""));
}
