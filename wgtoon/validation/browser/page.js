// Runs the functions that chromium.py asks for, one at a time.

const objects = new Map();
const devices = [];
let pixels;

/** Describes the WebGPU adapter. */
async function adapter() {
  const found = await navigator.gpu?.requestAdapter();
  if (!found) throw new Error("The browser offers no WebGPU adapter.");
  return found.info.description || found.info.architecture || found.info.vendor;
}

async function openDevice(id) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  device.createBufferWithData = ({ data, usage, label }) => {
    const size = Math.ceil(data.length / 4) * 4;
    const buffer = device.createBuffer({ size, usage, label, mappedAtCreation: true });
    new Uint8Array(buffer.getMappedRange()).set(data);
    buffer.unmap();
    return buffer;
  };
  devices.push(device);
  objects.set(id, device).set(`${id}.queue`, device.queue);
}

function revived(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(revived);
  if ("$object" in value) return objects.get(value.$object);
  if ("$bytes" in value) return Uint8Array.from(atob(value.$bytes), (each) => each.charCodeAt(0));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, revived(each)]));
}

/** Makes the WebGPU calls that remote.py has recorded, and throws the first error among them. */
async function replay(calls) {
  let failure;
  for (const device of devices) device.pushErrorScope("validation");
  for (const [id, method, values, result] of calls) {
    try {
      if (method === null) objects.delete(id);
      else objects.set(result, objects.get(id)[method](...values.map((each) => revived(each) ?? undefined)));
    } catch (error) {
      failure ??= error;
    }
  }
  for (const device of devices) {
    const error = await device.popErrorScope();
    failure ??= error;
  }
  if (failure) throw failure;
}

async function shaderErrors(id) {
  const { messages } = await objects.get(id).getCompilationInfo();
  return messages.filter((each) => each.type === "error").map((each) => [each.message, each.lineNum, each.linePos]);
}

async function read(id, offset, size) {
  const buffer = objects.get(id);
  await buffer.mapAsync(GPUMapMode.READ, offset, size ?? undefined);
  const bytes = buffer.getMappedRange(offset, size ?? undefined).slice(0);
  buffer.unmap();
  return bytes;
}

/** Opens the page of a GLSL export, and has it draw one frame. Gives the mesh and values that it used. */
async function drawPreview(path, seconds) {
  const frame = document.createElement("iframe");
  frame.src = path;
  const loaded = new Promise((resolve) => (frame.onload = resolve));
  document.body.replaceChildren(frame);
  await loaded;
  const { gl, mesh, draw, stop } = await frame.contentWindow.preview;
  stop();
  const values = draw(seconds);
  const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  pixels = new Uint8Array(4 * size[0] * size[1]);
  gl.readPixels(0, 0, ...size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const error = gl.getError();
  if (error) throw new Error(`WebGL reported error 0x${error.toString(16)}.`);
  return { mesh, values, size };
}

function previewPixels() {
  return pixels.buffer;
}

const functions = { adapter, openDevice, replay, shaderErrors, read, drawPreview, previewPixels };
for (let kind = "json", body = "null"; ; ) {
  const call = await (await fetch(kind, { method: "POST", body })).json();
  if (!call) break;
  try {
    const result = await functions[call[0]](...call.slice(1));
    [kind, body] = result instanceof ArrayBuffer ? ["bytes", new Blob([result])] : ["json", JSON.stringify(result ?? null)];
  } catch (error) {
    [kind, body] = ["error", error.message];
  }
}
