// Sends keys to the program, except those that belong to the browser.
import { field } from './elements.js';
import { isDialogOpen } from './messages.js';
import { call } from './program.js';
import { main } from './screen.js';

// These numbers are SDL's.
const [SHIFT, CTRL, ALT_GRAPH] = [0x1, 0x40, 0x200];
const withNoCharacter = (scancode) => (1 << 30) | scancode;
const NAMED_KEYS = new Map([
  ['Enter', 13],
  ['Escape', 27],
  ['Backspace', 8],
  ['Delete', 127],
  ['Home', withNoCharacter(74)],
  ['PageUp', withNoCharacter(75)],
  ['End', withNoCharacter(77)],
  ['PageDown', withNoCharacter(78)],
  ['ArrowRight', withNoCharacter(79)],
  ['ArrowLeft', withNoCharacter(80)],
  ['ArrowDown', withNoCharacter(81)],
  ['ArrowUp', withNoCharacter(82)],
]);

// Save, open, export, undo and redo. Every other key with Ctrl is the browser's.
const WITH_CTRL = [...'soezy'].map((letter) => letter.codePointAt(0));

// A digit's key, and a letter of another alphabet, count as what a US keyboard has in that place.
function keycodeOf({ key, code }) {
  if ([...key].length !== 1) {
    return NAMED_KEYS.get(key);
  }
  const byPlace = /^Digit/.test(code) || (/^Key/.test(code) && key >= '\u0300');
  return (byPlace ? code.at(-1) : key).toLowerCase().codePointAt(0);
}

function pressKey(event) {
  const { target, key } = event;
  const keycode = keycodeOf(event);
  const altGraph = event.getModifierState('AltGraph');
  const ctrl = (event.ctrlKey || event.metaKey) && !altGraph;
  const isOurs = target === document.body || main.contains(target);
  const forBrowser = ctrl ? !WITH_CTRL.includes(keycode) : event.altKey && !altGraph;
  const forField = target === field && key !== 'Enter' && key !== 'Escape';
  if (!keycode || !isOurs || forBrowser || forField || event.isComposing || isDialogOpen()) {
    return;
  }
  event.preventDefault();
  if (target.dataset.id && (key === 'Enter' || key === ' ')) {
    if (!event.repeat) {
      call('activate', target.dataset.id);
    }
    return;
  }
  const modifiers = (event.shiftKey && SHIFT) | (ctrl && CTRL) | (altGraph && ALT_GRAPH);
  call('key', keycode, modifiers, event.repeat, ctrl || NAMED_KEYS.has(key) ? '' : key);
}

export function startKeyboard() {
  document.addEventListener('keydown', pressKey);
}
