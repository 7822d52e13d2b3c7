// Sends the mouse, the wheel and a finger to the program.
import { field } from './elements.js';
import { call } from './program.js';
import { main, pixelRatio } from './screen.js';

const [MOVE, PRESS, RELEASE, LEAVE] = [0, 1, 2, 3]; // PointerEvent in browser/browser.h
const TAP_DISTANCE = 8; // a finger that moves further than this is scrolling
const WHEEL_LINE = 16;
const GLIDE_MS = 325; // after a swipe, the speed falls to a third in about this time
const LEAST_SPEED = 0.05; // in pixels a millisecond

let finger; // the touch that is under way
let glideRequest = 0;

function positionOf(event) {
  const box = main.getBoundingClientRect();
  return [(event.clientX - box.left) * pixelRatio, (event.clientY - box.top) * pixelRatio];
}

function scroll(position, x, y) {
  call('scroll', ...position, x * pixelRatio, y * pixelRatio);
}

function glide(position, speed, lastMs) {
  glideRequest = requestAnimationFrame((nowMs) => {
    const passedMs = Math.max(nowMs - lastMs, 0);
    const share = Math.exp(-passedMs / GLIDE_MS);
    scroll(position, ...speed.map((value) => value * GLIDE_MS * (1 - share)));
    if (Math.hypot(...speed) * share > LEAST_SPEED) {
      glide(position, speed.map((value) => value * share), nowMs);
    }
  });
}

function moveFinger(event) {
  const { last, start } = finger;
  const moved = [last.clientX - event.clientX, last.clientY - event.clientY];
  if (!finger.speed && Math.hypot(...moved) < TAP_DISTANCE) {
    return;
  }
  call('pointer', LEAVE, 0, 0);
  scroll(start, ...moved);
  finger.speed = moved.map((distance) => distance / Math.max(event.timeStamp - last.timeStamp, 8));
  finger.last = event;
}

function press(event) {
  cancelAnimationFrame(glideRequest);
  if (event.button !== 0 || !event.isPrimary || event.target === field) {
    return;
  }
  document.activeElement.blur();
  main.setPointerCapture(event.pointerId);
  call('pointer', PRESS, ...positionOf(event));
  const scrolls = event.pointerType !== 'mouse' && !call('is_dragging');
  finger = scrolls ? { start: positionOf(event), last: event } : undefined;
}

function move(event) {
  if (event.isPrimary && finger) {
    moveFinger(event);
  } else if (event.isPrimary) {
    call('pointer', MOVE, ...positionOf(event));
  }
}

function release(event) {
  if (event.button !== 0 || !event.isPrimary || event.target === field) {
    return;
  }
  if (!finger?.speed) {
    call('pointer', RELEASE, ...(finger?.start ?? positionOf(event)));
  } else if (event.timeStamp - finger.last.timeStamp < 100) {
    glide(finger.start, finger.speed, performance.now());
  }
  finger = undefined;
}

function leave() {
  finger = undefined;
  call('pointer', LEAVE, 0, 0);
}

// With Ctrl, the wheel zooms the page, as the browser usually does.
function turnWheel(event) {
  if (!event.ctrlKey && !event.metaKey) {
    const unit = [1, WHEEL_LINE, main.clientHeight][event.deltaMode];
    const by = [event.deltaX * unit, event.deltaY * unit];
    event.preventDefault();
    scroll(positionOf(event), ...(event.shiftKey && !by[0] ? by.reverse() : by));
  }
}

export function startPointer() {
  main.addEventListener('pointerdown', press);
  main.addEventListener('pointermove', move);
  main.addEventListener('pointerup', release);
  main.addEventListener('pointercancel', leave);
  main.addEventListener('pointerleave', leave);
  main.addEventListener('wheel', turnWheel, { passive: false });
  // A click does not take the keyboard's focus, as in the desktop's window.
  main.addEventListener('mousedown', (event) => event.target !== field && event.preventDefault());
}
