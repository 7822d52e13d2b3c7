// The canvas: its size, its pixels, and text that the bundled fonts cannot draw.
import { call } from './program.js';

const MOST_PIXELS = 16e6; // Safari refuses a larger canvas

export const main = document.querySelector('main');
const canvas = main.querySelector('canvas');
const context = canvas.getContext('2d', { alpha: false });
let wantsFullScreen = false;

// The canvas's pixels for each pixel of the page.
export let pixelRatio = 0;

// The canvas has a whole number of the display's pixels, so that the browser does not scale it.
function resize() {
  const box = main.getBoundingClientRect();
  const ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (box.width * box.height)));
  const width = Math.max(Math.round(box.width * ratio), 64);
  const height = Math.max(Math.round(box.height * ratio), 64);
  pixelRatio = ratio;
  call('resize', width, height, ratio);
}

function watchPixelRatio() {
  const changed = () => {
    resize();
    watchPixelRatio();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, { once: true });
}

export function startScreen() {
  main.hidden = false;
  resize();
  new ResizeObserver(resize).observe(main);
  watchPixelRatio();
  document.addEventListener('fullscreenchange', () => {
    wantsFullScreen = !!document.fullscreenElement;
    call('set_full_screen', wantsFullScreen);
  });
}

// A new size clears the canvas. So it changes only here, where the new picture is ready.
export function showPixels(image, top, bottom) {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    canvas.width = image.width;
    canvas.height = image.height;
  }
  canvas.style.width = `${image.width / pixelRatio}px`;
  canvas.style.height = `${image.height / pixelRatio}px`;
  context.putImageData(image, 0, 0, 0, top, image.width, bottom - top);
}

export async function setFullScreen(wanted) {
  if (wanted === wantsFullScreen) {
    return;
  }
  wantsFullScreen = wanted;
  try {
    await (wanted ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    await null; // the program has called this function, and must return first
    call('set_full_screen', !!document.fullscreenElement);
    call('notice', 'Your browser does not allow the full screen here.');
  }
}

const pen = document.createElement('canvas').getContext('2d', { willReadFrequently: true });

// See TextDrawer in gfx/fonts.h.
export function drawText(text, bold, size, mask, width) {
  pen.canvas.width = width;
  pen.canvas.height = 2 * size;
  pen.font = `${bold ? 600 : 400} ${size}px sans-serif`;
  pen.fillStyle = 'white';
  pen.fillText(text, Math.floor(size / 2), Math.floor(size * 1.5));
  const { data } = pen.getImageData(0, 0, width, 2 * size);
  for (let i = 0; i < width * 2 * size; i++) {
    mask[i] = data[4 * i + 3];
  }
  return pen.measureText(text).width;
}
