// The compiled program: its functions, its files, and the loop that draws its frames.

const LOOP_IDLE = 1; // of platform/main_loop.h

let module;
let step;
let frameRequest = 0;
let hadInput = false;
let afterFrame = () => {};

export let FS;

// `startModule` is from Emscripten, and comes before this script.
export async function load(wasmBinary, page) {
  module = await startModule({ wasmBinary, page });
  FS = module.FS;
}

// Calls a function of browser/browser.h, and asks for a frame. Name it without `browser_`.
export function call(name, ...values) {
  const texts = [];
  const toC = (value) =>
    typeof value === 'string' ? texts[texts.push(module.stringToNewUTF8(value)) - 1] : value;
  const result = module[`_browser_${name}`](...values.map(toC));
  texts.forEach(module._free);
  hadInput = true;
  requestFrame();
  return result;
}

export function describeFrame() {
  return JSON.parse(module.UTF8ToString(module._browser_elements()));
}

export function runLoop(stepFunction) {
  step = stepFunction;
}

// The listener learns whether the program is now still, and whether the frame followed input.
export function onFrame(listener) {
  afterFrame = listener;
}

// While the program is still, no frame is asked for, and no timer runs.
function requestFrame() {
  frameRequest ||= requestAnimationFrame(() => {
    const followsInput = hadInput;
    frameRequest = 0;
    hadInput = false;
    const still = step() === LOOP_IDLE;
    if (!still) {
      requestFrame();
    }
    afterFrame(still && !frameRequest, followsInput);
  });
}

export function writeFile(path, contents) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
  FS.writeFile(path, contents);
}

// The program saves a file by writing a temporary one and renaming it. So these are the only two
// ways in which it changes a file. The listener gets the path, and whether the file now exists.
export function onFileChange(listener) {
  const { rename, unlink } = FS;
  FS.rename = (from, to) => {
    rename(from, to);
    listener(from, false);
    listener(to, true);
  };
  FS.unlink = (path) => {
    unlink(path);
    listener(path, false);
  };
}
