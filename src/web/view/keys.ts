// On-screen keys. Each follows its own finger, so several can be held.
import { css, html, nothing, type TemplateResult } from 'lit';
import type { KeyboardLayout } from '../../../emu/core/input.ts';
import { keyForCode } from '../input/host-keyboard.ts';
import type { LiveInput } from '../input/live-input.ts';

const letters = (row: string): string => [...row].map((letter) => `Key${letter}`).join(' ');

/** The rows of a typewriter keyboard, by the host keys that stand for them. A machine shows those that it has. */
const ROWS = [
  'Escape F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 Backspace',
  'Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 Minus Equal',
  `${letters('QWERTYUIOP')} BracketLeft BracketRight`,
  `${letters('ASDFGHJKL')} Semicolon Quote Enter`,
  `ShiftLeft ${letters('ZXCVBNM')} Comma Period ArrowUp Slash`,
  'ControlLeft AltLeft Tab Backquote Space Backslash Delete ArrowLeft ArrowDown ArrowRight',
].map((row) => row.split(' '));

const LABELS: Readonly<Record<string, string>> = {
  ...{ Escape: 'Esc', Backspace: '⌫', Enter: '↵', ShiftLeft: '⇧', Space: 'Space', Delete: 'Del' },
  ...{ ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→' },
};
const MODIFIERS = /^(Shift|Control|Alt)/;

export class OnScreenKeys {
  /** A modifier that is tapped alone stays down for the next key, so that one finger is enough. */
  private readonly latched = new Set<string>();
  private lastPressed: string | undefined;

  constructor(
    private readonly input: LiveInput,
    private readonly changed: () => void,
  ) {}

  typewriter(layout: KeyboardLayout): TemplateResult {
    const cap = (code: string): TemplateResult | undefined => {
      const key = keyForCode(layout, code);
      return key === undefined ? undefined : this.button(key, LABELS[code] ?? key, code, MODIFIERS.test(code));
    };
    return html`<div class="typewriter" role="group" aria-label="On-screen keyboard">
      ${ROWS.map((row) => html`<div>${row.map(cap)}</div>`)}
    </div>`;
  }

  /** A face that `isReadable` names the button; otherwise the key's name does. */
  button(key: string, face: unknown, kind = '', latches = false, isReadable = false): TemplateResult {
    const down = (event: PointerEvent): void => {
      if (event.isTrusted) (event.currentTarget as Element).setPointerCapture(event.pointerId);
      this.press(key);
    };
    const up = (): void => this.release(key, latches);
    // A click that no pointer made comes from the real keyboard, or from a screen reader.
    const click = (event: MouseEvent): void => void (event.detail === 0 && (this.press(key), up()));
    return html`<button
      class="key ${kind} ${this.input.isDown(key) ? 'down' : ''}"
      data-key=${key}
      aria-label=${isReadable ? nothing : key}
      @pointerdown=${down}
      @pointerup=${up}
      @pointercancel=${up}
      @click=${click}
      @mousedown=${prevent}
      @contextmenu=${prevent}
    >
      ${face}
    </button>`;
  }

  private press(key: string): void {
    this.lastPressed = this.latched.delete(key) ? undefined : key;
    this.input.key(key, true);
    this.changed();
  }

  private release(key: string, latches: boolean): void {
    if (latches && this.lastPressed === key) this.latched.add(key);
    else this.input.key(key, false);
    if (!latches) {
      for (const modifier of this.latched) this.input.key(modifier, false);
      this.latched.clear();
    }
    this.changed();
  }
}

/** Keeps the focus on the screen, and a long press from opening a menu. */
function prevent(event: Event): void {
  event.preventDefault();
}

export const keyStyles = css`
  .key {
    touch-action: none;
    user-select: none;
    -webkit-user-select: none;
    min-width: 0;
    padding: 0;
  }
  .typewriter {
    display: grid;
    gap: 4px;
    padding: 6px;
    border-top: 1px solid var(--line);
  }
  .typewriter div {
    display: flex;
    gap: 3px;
  }
  .typewriter .key {
    flex: 1 1 0;
    height: 38px;
    font-size: clamp(11px, 2cqw, 14px);
    background: var(--raised);
    border: 1px solid var(--line);
    border-radius: 6px;
  }
  .typewriter .Space {
    flex-grow: 3;
  }
  .typewriter .key.down {
    background: var(--accent);
    color: var(--on-accent);
  }
`;
