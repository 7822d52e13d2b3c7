// usage: node tools/web/bundle.mjs OUTPUT [FOLDER]
//
// Makes the one HTML file from the page, the lessons and the compiled program in build-web/.
// With FOLDER, the page opens on that course. `./dev web` runs this.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';

const PIECES = 20; // of the bar that shows the loading
const LICENCES = {
  'SDL 2': 'libsdl2/LICENSE.txt',
  SDL_ttf: 'libsdl2-ttf/LICENSE.txt',
  FreeType: 'freetype/docs/FTL.TXT',
  HarfBuzz: 'harfbuzz/COPYING',
  cJSON: 'cjson/LICENSE',
  PCRE2: 'pcre2/LICENCE',
  libpng: 'libpng1.6/LICENSE',
  utf8proc: 'utf8proc/LICENSE.md',
  giflib: 'giflib/COPYING',
};

const [output, courseFolder] = process.argv.slice(2);
const root = fileURLToPath(new URL('../..', import.meta.url));
const pageFolder = path.join(root, 'sim/platform/web/page');
const program = path.join(root, 'build-web/acklab-page');
const readText = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

// Returns pairs of a path in the page and the file's bytes.
function filesIn(folder, place) {
  return fs.readdirSync(folder).sort().flatMap((name) => {
    const file = path.join(folder, name);
    return fs.statSync(file).isDirectory()
      ? filesIn(file, `${place}/${name}`)
      : [[`${place}/${name}`, fs.readFileSync(file)]];
  });
}

// The page may be published, so it gets only the lessons, and no other file of that folder.
function lessonsIn(folder, place) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names
    .filter((name) => /^[^.].*\.json$/.test(name) && fs.statSync(path.join(folder, name)).isFile())
    .map((name) => [`${place}/${name}`, fs.readFileSync(path.join(folder, name))])
    .filter(([, bytes]) => bytes.toString('latin1').replaceAll('\0', '').includes('"scenario"'));
}

function courseFiles(course) {
  const files = [
    ...lessonsIn(courseFolder, course),
    ...lessonsIn(path.join(courseFolder, 'incidents'), `${course}/incidents`),
  ];
  if (!files.length) {
    console.error(`${courseFolder} has no lessons. A lesson is a file whose name ends in .json.`);
    process.exit(2);
  }
  return files;
}

// page/main.js reads this.
function archivePieces() {
  const course = courseFolder ? `/courses/${path.basename(path.resolve(courseFolder))}` : '';
  const files = [
    ['', fs.readFileSync(`${program}.wasm`)],
    ...filesIn(path.join(root, 'assets'), '/share/acklab/assets'),
    ...filesIn(path.join(root, 'lessons'), '/share/acklab/lessons'),
    ...(course ? courseFiles(course) : []),
  ];
  const list = JSON.stringify({ course, files: files.map(([name, bytes]) => [name, bytes.length]) });
  const packed = deflateSync(Buffer.concat([Buffer.from(`${list}\n`), ...files.map((file) => file[1])]), { level: 9 });
  const size = Math.ceil(packed.length / PIECES);
  const piece = (index) => packed.subarray(index * size, (index + 1) * size).toString('base64');
  return Array.from({ length: PIECES }, (_, index) => `<i data-bytes="${piece(index)}"></i>`).join('\n');
}

function licences() {
  const sources = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'acklab/sources');
  const texts = Object.entries(LICENCES).map(([name, file]) => [name, readText(sources, file)]);
  texts.push(['Inter and JetBrains Mono', readText(root, 'assets/fonts/OFL.txt')]);
  return texts.map(([name, text]) => `This page includes ${name}, under this licence:\n\n${text}`).join('\n\n');
}

const esbuild = (file) =>
  execFileSync('esbuild', ['--bundle', '--minify', '--log-level=warning', path.join(pageFolder, file)], { encoding: 'utf8' });
const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const style = esbuild('style.css');
const script = `${readText(`${program}.js`)}\n${esbuild('main.js')}`;
const parts = {
  // The browser itself refuses every request, and every script but this one.
  policy:
    `default-src 'none'; script-src ${hashOf(script)} 'wasm-unsafe-eval'; ` +
    `style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`,
  icon: `data:image/svg+xml;base64,${btoa(readText(root, 'assets/install/acklab.svg'))}`,
  style,
  script,
  pieces: archivePieces(),
  licences: licences(),
};
fs.writeFileSync(output, readText(pageFolder, 'index.html').replace(/{{(\w+)}}/g, (_, name) => parts[name]));
console.log(output);
