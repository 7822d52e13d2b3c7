// Keeps the program's data folder in the browser's local storage, with one key for each file.
import { showWarning } from './messages.js';
import { FS, call, writeFile } from './program.js';

export const DATA_FOLDER = '/data';
const PROGRESS = `${DATA_FOLDER}/progress.json`;
const KEY_PREFIX = 'acklab:';
const CANNOT_STORE =
  'Your browser does not store your progress and your work for this page, so they are lost when ' +
  'you close it. To keep your progress, export it on the Progress tab.';

const known = new Map(); // for each path, the text that the storage had when this tab last saw it
const unstored = new Set(); // the paths that could not be stored
const held = new Set(); // the recovery copies that belong to this tab

const isRecoveryCopy = (path) => path.startsWith(`${DATA_FOLDER}/recovery/`);
const isKept = (path) => /^\/data\/(recovery\/)?[\w-]+\.json(\.old-\d+)?$/.test(path);
const pathOf = (key) => (key?.startsWith(KEY_PREFIX) ? key.slice(KEY_PREFIX.length) : '');

// The lock lasts until the tab closes. Until then, no other tab offers to restore that copy. A page
// that comes by plain HTTP has no locks.
function hold(path, whenHeld = () => {}) {
  if (held.has(path)) {
    return;
  }
  held.add(path);
  const keep = () => new Promise(() => whenHeld());
  (navigator.locks?.request(KEY_PREFIX + path, keep) ?? Promise.reject()).catch(whenHeld);
}

export function storeChange(path, exists) {
  if (!isKept(path)) {
    return;
  }
  try {
    if (exists) {
      const text = FS.readFile(path, { encoding: 'utf8' });
      localStorage.setItem(KEY_PREFIX + path, text);
      known.set(path, text);
    } else {
      localStorage.removeItem(KEY_PREFIX + path);
      known.delete(path);
    }
    unstored.delete(path);
  } catch {
    unstored.add(path);
  }
  if (exists && isRecoveryCopy(path)) {
    hold(path);
  }
  showWarning(unstored.size ? CANNOT_STORE : '');
}

function storedPaths() {
  try {
    return Object.keys(localStorage).map(pathOf).filter(isKept);
  } catch {
    showWarning(CANNOT_STORE);
    return [];
  }
}

function readStored(path) {
  const text = localStorage.getItem(KEY_PREFIX + path);
  if (text !== null) {
    known.set(path, text);
    writeFile(path, text);
  } else if (known.has(path)) {
    FS.unlink(path);
  }
}

// A file that could not be stored is newer than its stored text, so it stays.
export function readDataFolder() {
  FS.mkdirTree(DATA_FOLDER);
  for (const path of new Set([...storedPaths(), ...known.keys()])) {
    if (!isRecoveryCopy(path) && !unstored.has(path)) {
      readStored(path);
    }
  }
}

function reloadData() {
  readDataFolder();
  call('reload_data');
}

// Tabs cannot take turns, as windows do. If another tab has saved progress without having seen the
// latest save of this one, both lists are merged.
function otherTabSaved({ key, oldValue, newValue }) {
  const path = pathOf(key);
  if (path === PROGRESS && newValue && oldValue !== (known.get(path) ?? null)) {
    writeFile('/tmp/other-tab.json', newValue);
    call('merge_progress', '/tmp/other-tab.json');
    storeChange(PROGRESS, FS.analyzePath(PROGRESS).exists);
  } else if (isKept(path) && !isRecoveryCopy(path)) {
    reloadData();
  }
}

export function startStorage() {
  addEventListener('storage', otherTabSaved);
  addEventListener('pageshow', (event) => event.persisted && reloadData());
  for (const path of storedPaths().filter(isRecoveryCopy)) {
    hold(path, () => {
      readStored(path);
      call('offer_recovery');
    });
  }
}
