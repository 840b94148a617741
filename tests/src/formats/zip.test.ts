import { execSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { crc32 } from '../../../src/formats/bytes.ts';
import { mountDisk } from '../../../src/formats/disk.ts';
import { isZip, readZip, unzip } from '../../../src/formats/zip.ts';
import { workspace } from '../../support/cli.ts';
import { hasCommand, isInstalled } from '../../support/needs.ts';

const BYTE = Buffer.of(1);
const textsOf = (disk) =>
  Object.fromEntries(
    [...disk].filter(([path]) => !path.endsWith('/')).map(([path, bytes]) => [path, Buffer.from(bytes).toString()]),
  );
const pathsIn = (entries) => [...unzip(zipSync(entries)).keys()];

const FILES = {
  'PLAY.COM': 'short',
  'empty.txt': '',
  'café.txt': 'accent',
  'DATA/LEVELS/1.DAT': Array.from({ length: 9000 }, (_, at) => at * at).join(),
};

const python = (statements) =>
  `python3 -c "import sys, pathlib, zipfile\nz = zipfile.ZipFile(sys.stdout.buffer, 'w', zipfile.ZIP_DEFLATED)\n${statements}\nz.close()" | cat > ../a.zip`;
const EACH_FILE = "for p in pathlib.Path().rglob('*.*'):";

/** Its name depends on the package: Debian 12's has only the second. */
const SEVEN_ZIP = isInstalled('7z') ? '7z' : '7zz';

/** Each tool, its Debian package, and ways of running it in a folder. */
const TOOLS = [
  [
    'zip',
    'zip',
    {
      'as usual': 'zip -qr ../a.zip .',
      'with zip64 records': 'zip -qr -fz ../a.zip .',
      'to a pipe': 'zip -qr - . | cat > ../a.zip',
      'with no folders or extra fields': 'zip -qrDX0 ../a.zip .',
      'in parts, of which one is enough': 'zip -qr -s 1m ../a.zip .',
      'behind a self-extractor': 'zip -qr ../b.zip . && (echo MZ; cat ../b.zip) > ../a.zip',
      'behind a self-extractor, adjusted':
        'zip -qr ../b.zip . && (echo MZ; cat ../b.zip) > ../a.zip && zip -qA ../a.zip',
    },
  ],
  [
    'bsdtar',
    'libarchive-tools',
    {
      'as on Windows and macOS': 'bsdtar -a -cf ../a.zip .',
      'padded to a block': 'bsdtar --format zip -cf - . | cat > ../a.zip',
      'with zip64 records': 'bsdtar --options zip:zip64 -a -cf ../a.zip .',
    },
  ],
  [
    SEVEN_ZIP,
    '7zip',
    { 'as usual': `${SEVEN_ZIP} a -tzip ../a.zip .`, 'at its tightest': `${SEVEN_ZIP} a -tzip -mx9 -mcu ../a.zip .` },
  ],
  [
    'python3',
    'python3',
    {
      'from the command line': 'python3 -m zipfile -c ../a.zip .',
      'with zip64 records': python(
        `${EACH_FILE}\n  with z.open(str(p), 'w', force_zip64=True) as f: f.write(p.read_bytes())`,
      ),
      'with absolute paths': python(`${EACH_FILE} z.writestr('/' + str(p), p.read_bytes())`),
      'with an end record in its comment': python(
        `${EACH_FILE} z.write(p)\nz.comment = b'PK' + bytes([5, 6] + [0] * 30)`,
      ),
    },
  ],
];

function zipMadeBy(command) {
  const space = workspace(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`in/${path}`, text])));
  mkdirSync(space.path('in/SAVES'));
  execSync(command, { cwd: space.path('in'), env: { ...process.env, LC_ALL: 'C.UTF-8' } });
  return space.read('a.zip');
}

describe.each(TOOLS)('a zip from %s', (tool, debianPackage, ways) => {
  it.skipIf(!hasCommand(tool, debianPackage)).each(Object.entries(ways))('opens when made %s', (way, command) => {
    const zip = zipMadeBy(command);
    expect(textsOf(unzip(zip))).toEqual(FILES);
    expect(isZip(zip), 'known by its first bytes').toBe(!way.includes('self-extractor'));
  });
});

describe.skipIf(!hasCommand('zip'))('a zip that cannot be opened', () => {
  it.each([
    ['zip -qr -P secret ../a.zip .', /needs a password/],
    ['zip -qr -Z bzip2 ../a.zip .', /packed by bzip2/],
    ['head -c 99999 /dev/urandom > big && zip -qr -s 64k ../a.zip .', /split/],
    ['zip -qr ../b.zip . && head -c 2000 ../b.zip > ../a.zip', /cut short/],
  ])('is refused with its cause: %s', (command, cause) => {
    expect(() => unzip(zipMadeBy(command))).toThrow(cause);
  });
});

describe("a zip's entries", () => {
  it('get names that a guest can hold', () => {
    expect(pathsIn({ 'notes 12:30.txt': BYTE, 'C:\\GAME\\A.COM': BYTE, './a/./b': BYTE, 'Icon\r': BYTE })).toEqual([
      'notes 12_30.txt',
      'GAME/A.COM',
      'a/b',
      'Icon_',
    ]);
  });

  it.each(['../x', 'a/../../x', '..\\x'])('are refused if one is %s', (name) => {
    expect(() => pathsIn({ [name]: BYTE })).toThrow('could lead outside');
  });

  it("leave out links and a Mac's litter", () => {
    const link = [BYTE, { os: 3, attrs: 0o120777 << 16 }];
    expect(pathsIn({ 'PLAY.COM': BYTE, '._PLAY.COM': BYTE, 'a/.DS_Store': BYTE, link })).toEqual(['PLAY.COM']);
  });

  it('are folders if their attributes say so', () => {
    expect(pathsIn({ DATA: [Buffer.of(), { attrs: 0x10 }], 'DATA/A': BYTE })).toEqual(['DATA/', 'DATA/A']);
  });

  it('keep their top folder, unless it is to be dropped', () => {
    const zip = zipSync({ 'DATA/A': BYTE, 'DATA/B': BYTE });
    expect([...unzip(zip).keys()]).toEqual(['DATA/A', 'DATA/B']);
    expect([...readZip(zip).keys()]).toEqual(['A', 'B']);
  });

  it('take a Unicode name from its field, unless the field is out of date', () => {
    const field = (name) =>
      Buffer.concat([BYTE, Buffer.from(Uint32Array.of(crc32(Buffer.from(name))).buffer), Buffer.from('é')]);
    const extra = { 0x7075: field('e') };
    expect(pathsIn({ e: [BYTE, { extra }], renamed: [BYTE, { extra }] })).toEqual(['é', 'renamed']);
  });

  it("keep RISC OS's types and addresses, wherever Acorn's field comes", () => {
    const acorn = (load, exec) => {
      const field = Buffer.concat([Buffer.from('ARC0'), Buffer.from(Uint32Array.of(load, exec, 3, 0).buffer)]);
      return [BYTE, { extra: { 0x000a: Buffer.alloc(8), 0x4341: field } }];
    };
    const entries = { Game: acorn(0xfffff844, 9), Code: acorn(0x8000, 0x8023), 'Named,ffb': acorn(0xfffffd00, 0) };
    expect(pathsIn(entries)).toEqual(['Game,ff8', 'Code,8000-8023', 'Named,ffb']);
  });

  it.each([-1, 1])('are refused if one is not of its stated size (%d)', (error) => {
    const zip = Buffer.from(zipSync({ a: new Uint8Array(99) }));
    zip.writeUInt32LE(99 + error, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(() => unzip(zip)).toThrow('"a" is damaged');
  });

  it('may be 10,000 files, beside their folders and the program', () => {
    const entries = Array.from({ length: 10_000 }, (_, at) => [`${at % 10}/${at}`, [BYTE, { level: 0 }]]);
    const disk = unzip(zipSync(Object.fromEntries(entries))).set('PLAY.COM', BYTE);
    expect(mountDisk(disk).count).toBe(10_011);
  });
});
