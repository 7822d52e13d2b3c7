// Files that come in by the picker or by a drop, and files that go out as downloads.
import { showDialog } from './messages.js';
import { FS, call, writeFile } from './program.js';

const [PICK_FOLDER, PICK_PROGRESS] = [1, 2]; // PickKind in ../page.h
const MOST_FILE_BYTES = 32 << 20; // the program refuses a larger file itself
const MOST_FILES = 1000;
const MOST_COURSE_BYTES = 256 << 20;
const DOWNLOAD_LIFE_MS = 60000;

const picker = document.getElementById('picker');
const saved = new Set();
let pickKind;
let openedCount = 0;

const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

export function downloadLater(path) {
  saved.add(path);
}

export function startDownloads() {
  for (const path of saved) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([FS.readFile(path)], { type: 'application/octet-stream' }));
    link.download = nameOf(path);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE_MS);
  }
  saved.clear();
}

// Each opening gets its own folder, so that it changes no file that is open already.
export const newFolder = () => `/opened/${++openedCount}`;

// `files` are pairs of a path and a File. The program then gets `name`, in the same folder.
async function open(command, name, files) {
  const size = files.reduce((sum, [, file]) => sum + Math.min(file.size, MOST_FILE_BYTES), 0);
  if (files.length > MOST_FILES || size > MOST_COURSE_BYTES) {
    showDialog('This folder is too large. A course can have at most 1,000 files and 256 MiB.');
    return;
  }
  const folder = newFolder();
  FS.mkdirTree(folder);
  for (const [path, file] of files) {
    writeFile(`${folder}/${path}`, new Uint8Array(await file.slice(0, MOST_FILE_BYTES + 1).arrayBuffer()));
  }
  if (files.length === 0) {
    FS.mkdirTree(`${folder}/${name}`);
  }
  call(command, `${folder}/${name}`);
}

// A course is the lessons in its folder, and those in incidents/ below it.
function openCourse(name, files) {
  const isInCourse = ([path]) => /^[^/]+\/(incidents\/)?[^/.][^/]*\.json$/.test(path);
  return open('open_path', name, files.filter(isInCourse));
}

// Several files together are a course too.
function openFiles(files, command = 'open_path') {
  return files.length === 1
    ? open(command, files[0].name, [[files[0].name, files[0]]])
    : openCourse('course', files.map((file) => [`course/${file.name}`, file]));
}

// A dropped folder is a handle where the browser has those, and otherwise an entry. Chromium cannot
// read an entry in a page that comes from a disk.
const isFolder = (item) => item?.kind === 'directory' || item?.isDirectory;
const fileOf = (item) => item.getFile?.() ?? new Promise((resolve, reject) => item.file(resolve, reject));

async function* itemsIn(folder) {
  if (folder.values) {
    return yield* folder.values();
  }
  const reader = folder.createReader();
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length; ) {
    yield* entries;
  }
}

async function filesInFolder(folder, path, isTop) {
  const files = [];
  for await (const item of itemsIn(folder)) {
    const itemPath = `${path}/${item.name}`;
    if (files.length > MOST_FILES) {
      break;
    } else if (!isFolder(item) && item.name.endsWith('.json')) {
      files.push([itemPath, await fileOf(item)]);
    } else if (isFolder(item) && isTop && item.name === 'incidents') {
      files.push(...(await filesInFolder(item, itemPath, false)));
    }
  }
  return files;
}

// The browser empties `transfer` as soon as this function first waits.
async function openDropped(transfer) {
  const files = [...transfer.files];
  const folderItem = [...transfer.items].find((item) => isFolder(item.webkitGetAsEntry()));
  if (folderItem) {
    const folder = await (folderItem.getAsFileSystemHandle?.() ?? folderItem.webkitGetAsEntry());
    await openCourse(folder.name, await filesInFolder(folder, folder.name, true));
  } else if (files.length) {
    await openFiles(files);
  }
}

async function openPicked() {
  const files = [...picker.files];
  picker.value = '';
  if (files.length && pickKind === PICK_FOLDER) {
    const paths = files.map((file) => [file.webkitRelativePath, file]);
    await openCourse(paths[0][0].split('/')[0], paths);
  } else if (files.length) {
    await openFiles(files, pickKind === PICK_PROGRESS ? 'import_progress' : 'open_path');
  }
}

export function pick(kind) {
  pickKind = kind;
  picker.webkitdirectory = kind === PICK_FOLDER;
  picker.multiple = kind !== PICK_PROGRESS;
  picker.click();
}

function reportUnreadable(error) {
  if (!(error instanceof DOMException || error instanceof FS.ErrnoError)) {
    throw error;
  }
  showDialog('Your browser cannot read this. If you dropped it, try Open in the menu instead.');
}

export function startFiles() {
  picker.addEventListener('change', () => openPicked().catch(reportUnreadable));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    if (event.dataTransfer.types.includes('Files')) {
      event.preventDefault();
      openDropped(event.dataTransfer).catch(reportUnreadable);
    }
  });
}
