import { C } from '../../cpu/arm2/registers.ts';
import type { Archimedes } from '../archimedes.ts';
import { badCommand, OsError } from '../errors.ts';
import { FIRST_VARIABLE, Variable } from '../kernel/variables.ts';
import { byReason, type Service, type Services } from './service.ts';

/** What INKEY -256 gives on RISC OS 3.1. */
const OS_VERSION = 0xa4;
const [KEYBOARD_BUFFER, MOUSE_BUFFER] = [0, 9];
const [ESCAPE, TIMED_OUT] = [27, 255];

/** Sets a system variable to R1, and gives its old value there. */
function exchange(variable: number): Service {
  return ({ variables }, r) => void ([variables[variable], r[1]] = [r[1], variables[variable]]);
}

function selectBank(which: Variable.DrawBank | Variable.ShownBank): Service {
  return ({ variables, vdu }, r) => {
    const old = variables[which];
    vdu.selectBank(which, r[1] & 0xff);
    r[1] = old;
  };
}

function countEvent(change: number): Service {
  return ({ interrupts: { enabledEvents } }, r) => {
    const event = r[1] & 0xff;
    r[1] = enabledEvents[event] ?? 0;
    enabledEvents[event] = Math.max(0, Math.min(255, r[1] + change));
  };
}

/** With the top bit of R2 clear, waits up to R1 + 256 × R2 centiseconds for a character. Otherwise tests a key. */
function inkey({ cpu, dispatcher, keyboard, time }: Archimedes, r: Int32Array): void {
  const [low, high] = [r[1] & 0xff, r[2] & 0xff];
  if (high >= 0x80) {
    if (low === 0) r.set([OS_VERSION, 0], 1);
    else if (low < 0x80) r.set([keyboard.scan(low ^ 0x7f), 0], 1);
    else r.fill(keyboard.isDown(low ^ 0xff) ? 255 : 0, 1, 3);
    return;
  }
  const deadline = dispatcher.recall() ?? dispatcher.remember(time.monotonic + low + 256 * high);
  const code = keyboard.read(true);
  if (code === undefined && !keyboard.escape && time.monotonic < deadline) return dispatcher.block();
  r.set(code === undefined ? [TIMED_OUT, keyboard.escape ? ESCAPE : TIMED_OUT] : [code, 0], 1);
  cpu.setFlag(C, code === undefined);
}

/** ADVAL: the mouse's position, or how full a buffer is. */
function analogueValue({ keyboard, mouse }: Archimedes, channel: number): number {
  if (channel === 7 || channel === 8) return mouse.read()[channel - 7];
  if ((channel ^ 0xff) === KEYBOARD_BUFFER) return keyboard.buffer.length;
  return (channel ^ 0xff) === MOUSE_BUFFER ? 9 * mouse.buffer.length : 0;
}

const REASONS: Services = {
  0(_os, r) {
    if ((r[1] & 0xff) === 0) throw new OsError(0xf7, 'RISC OS 3.11 (29 Sep 1992)');
    r[1] = 6;
  },
  1: exchange(241),
  3: exchange(236),
  4: exchange(Variable.CursorKeys),
  9: exchange(Variable.FirstFlashFrames),
  10: exchange(Variable.SecondFlashFrames),
  11: exchange(Variable.RepeatDelay),
  12: exchange(Variable.RepeatRate),
  13: countEvent(-1),
  14: countEvent(1),
  15({ keyboard, mouse, speaker }, r) {
    keyboard.buffer = [];
    if (r[1] & 0xff) return;
    mouse.buffer = [];
    speaker.silence();
  },
  19({ dispatcher, video }) {
    if ((dispatcher.recall() ?? dispatcher.remember(video.vsyncs)) === video.vsyncs) dispatcher.block();
  },
  20: ({ vdu }) => vdu.font.reset(),
  21({ keyboard, mouse }, r) {
    if ((r[1] & 0xff) === KEYBOARD_BUFFER) keyboard.buffer = [];
    if ((r[1] & 0xff) === MOUSE_BUFFER) mouse.buffer = [];
  },
  25: ({ vdu }) => vdu.font.reset(),
  106({ pointer }, r) {
    const old = pointer.selection;
    pointer.select(r[1] & 0xff);
    r[1] = old;
  },
  112: selectBank(Variable.DrawBank),
  113: selectBank(Variable.ShownBank),
  121({ keyboard }, r) {
    const key = r[1] & 0xff;
    r[1] = key < 0x80 ? keyboard.scan(key) : keyboard.isDown(key ^ 0x80) ? 255 : 0;
  },
  122: ({ keyboard }, r) => void (r[1] = keyboard.scan(16)),
  124: ({ keyboard }) => keyboard.setEscape(false),
  125: ({ keyboard }) => keyboard.setEscape(true),
  126({ keyboard }, r) {
    r[1] = keyboard.escape ? 255 : 0;
    if (!keyboard.escape) return;
    keyboard.buffer = [];
    keyboard.setEscape(false);
  },
  127({ filing }, r) {
    const [channel, file] = filing.channel(r[1] & 0xff);
    r[1] = channel.position >= file.size ? 255 : 0;
  },
  128(os, r) {
    const value = analogueValue(os, r[1] & 0xff);
    r.set([value & 0xff, (value >> 8) & 0xff], 1);
  },
  129: inkey,
  134({ vdu }, r) {
    const { column, row, left, top } = vdu.text.state;
    r.set([column - left, row - top], 1);
  },
  135({ clock, memory, vdu }, r) {
    const { column, row } = vdu.text.state;
    clock.spend(4000);
    r.set([vdu.font.reader(vdu.mode, vdu.canvas.start, memory.ram.bytes)(column, row), vdu.mode.number], 1);
  },
  138: ({ cpu, keyboard }, r) => cpu.setFlag(C, (r[1] & 0xff) !== KEYBOARD_BUFFER || !keyboard.insert(r[2] & 0xff)),
  145({ cpu, keyboard }, r) {
    const code = (r[1] & 0xff) === KEYBOARD_BUFFER ? keyboard.buffer.shift() : undefined;
    r[2] = code ?? r[2];
    cpu.setFlag(C, code === undefined);
  },
  218({ vdu }, r) {
    const isAbandoned = ((r[1] | r[2]) & 0xff) === 0;
    r[1] = vdu.awaitedBytes && 256 - vdu.awaitedBytes;
    if (isAbandoned) vdu.queue = [];
  },
};

const byCode = byReason('OS_Byte', REASONS, badCommand, 0xff);

/** From 166 up, a call makes a system variable `(old AND R2) EOR R1`, and reads it and the next one. */
export const OS_Byte: Service = (os, r, swi) => {
  const reason = r[0] & 0xff;
  if (reason < FIRST_VARIABLE || REASONS[reason]) return byCode(os, r, swi);
  const old = os.variables[reason];
  os.variables[reason] = (old & r[2]) ^ r[1];
  r.set([old, os.variables[reason + 1] ?? 0], 1);
};
