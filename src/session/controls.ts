import type { Keyboard, Mouse, Stop } from '../api.ts';
import { parseSeconds } from '../formats/quantities.ts';
import {
  buttonNamed,
  checkMouse,
  click,
  keyEdges,
  keysNamed,
  move,
  press,
  typeText,
  type Gesture,
} from './gestures.ts';
import type { MachineSession } from './session.ts';

function perform(session: MachineSession, gesture: Gesture): Stop {
  return session.advance({ cycle: session.schedule(gesture) });
}

export function createMouse(session: MachineSession): Mouse {
  const { type } = session.setup;
  const moveAs = (kind: 'move' | 'move-by', x: number, y: number): void => {
    checkMouse(type);
    session.schedule([move(kind, x, y)]);
  };
  const edge = (name: string, down: boolean): void =>
    void session.schedule([{ kind: 'button', button: buttonNamed(type, name), down }]);
  return {
    move: (x, y) => moveAs('move', x, y),
    moveBy: (x, y) => moveAs('move-by', x, y),
    down: (button = 'left') => edge(button, true),
    up: (button = 'left') => edge(button, false),
    click: (x, y, button = 'left') => perform(session, click(buttonNamed(type, button), x, y)),
  };
}

export function createKeyboard(session: MachineSession): Keyboard {
  const layout = session.setup.type.keyboard;
  return {
    down: (key) => void session.schedule(keyEdges(keysNamed(layout, key), true)),
    up: (key) => void session.schedule(keyEdges(keysNamed(layout, key), false)),
    press: (key) => perform(session, press(layout, keysNamed(layout, key))),
    hold: (key, time) => perform(session, press(layout, keysNamed(layout, key), 1000 * parseSeconds(time))),
    type: (text) => perform(session, typeText(layout, text)),
  };
}
