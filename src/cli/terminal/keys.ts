import { unlessRefused } from '../../../emu/core/errors.ts';
import type { KeyboardLayout } from '../../../emu/core/input.ts';
import { keysNamed, press, typeText, type Gesture } from '../../session/gestures.ts';
import type { MachineSession } from '../../session/session.ts';

const CTRL_C = '\x03';

/** What terminals send, after an escape, for keys that are not characters. */
const SEQUENCES: Readonly<Record<string, string>> = {
  ...{ A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', P: 'F1', Q: 'F2', R: 'F3', S: 'F4' },
  ...{ '1~': 'home', '2~': 'insert', '3~': 'delete', '4~': 'end', '5~': 'pageup', '6~': 'pagedown' },
  ...{ '15~': 'F5', '17~': 'F6', '18~': 'F7', '19~': 'F8', '20~': 'F9', '21~': 'F10', '23~': 'F11', '24~': 'F12' },
};
const CONTROL_KEYS: Readonly<Record<string, string>> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
};

/** Passes the terminal's keys to the guest, but for Ctrl-C. Returns a function that restores the terminal. */
export function listenToKeys(session: MachineSession, interrupt: AbortController): () => void {
  const { stdin } = process;
  let busyUntil = 0;
  const onData = (typed: string): void => {
    if (typed.includes(CTRL_C)) return interrupt.abort();
    // eslint-disable-next-line no-control-regex
    for (const [stroke] of typed.matchAll(/\x1b[[O][\d;]*[A-Z~]|./gsu)) {
      busyUntil = session.schedule(
        gestureFor(session.setup.type.keyboard, stroke),
        Math.max(busyUntil, session.cycles),
      );
    }
  };
  stdin.setRawMode(true).setEncoding('utf8').on('data', onData);
  return () => stdin.off('data', onData).setRawMode(false).pause();
}

function gestureFor(layout: KeyboardLayout, stroke: string): Gesture {
  const code = stroke.charCodeAt(0);
  const isControl = code < 0x20 || code === 0x7f;
  if (!isControl) return typeText(layout, stroke);
  const name =
    stroke.length > 1
      ? SEQUENCES[stroke.slice(2)]
      : (CONTROL_KEYS[stroke] ?? `ctrl+${String.fromCharCode(code + 0x40)}`);
  // This machine may have no such key.
  return name ? unlessRefused(() => press(layout, keysNamed(layout, name)), []) : [];
}
