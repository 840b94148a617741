// The HP 49G's case: its LCD surround, annunciators and 51 keys.
import { css, html, type TemplateResult } from 'lit';
import { KEY_ROWS, LETTER_KEYS } from '../../../emu/hp49/keys.ts';
import type { OnScreenKeys } from './keys.ts';

const FACES: Readonly<Record<string, string>> = {
  ...{ up: '▲', down: '▼', left: '◀', right: '▶', backspace: '⌫', enter: 'ENTER', STO: 'STO▸', SQRT: '√x' },
  ...{ 'Y^X': 'yˣ', '1/X': '1/x', '/': '÷', '*': '×', '-': '−', 'left-shift': '↰', 'right-shift': '↱' },
};

/** What each key does after the left and the right shift, in the order of `KEY_ROWS`. */
const SHIFTED = [
  'Y= WIN GRAPH 2D/3D TBLSET TABLE',
  'FILES|BEGIN CUSTOM|END i|¦ ',
  'UPDIR|COPY RCL|CUT PREV|PASTE   ',
  "CMD|UNDO PRG|CHARS MTRW|' MTH|EVAL DEL|CLEAR",
  'eˣ|LN x²|ˣ√y ASIN|Σ ACOS|∂ ATAN|∫',
  '10ˣ|LOG ≠|= ≤|< ≥|> ABS|ARG',
  'USER|ENTRY S.SLV|NUM.SLV EXP&LN|TRIG FINANCE|TIME [\u00a0]|""',
  ' CALC|ALG MATRICES|STAT CONVERT|UNITS (\u00a0)|_',
  ' ARITH|CMPLX DEF|LIB #|BASE {\u00a0}|«\u00a0»',
  'CONT|OFF ∞|→ ::|↵ π|, ANS|→NUM',
].map((row) => row.split(' '));

const ANNUNCIATORS = { 'left-shift': '↰', 'right-shift': '↱', alpha: 'α', alert: '((•))', busy: '⧗', transmit: '⇄' };

export function annunciators(lit: readonly string[]): TemplateResult {
  return html`<div class="annunciators" role="img" aria-label="Annunciators lit: ${lit.join(', ') || 'none'}">
    ${Object.entries(ANNUNCIATORS).map(([name, sign]) => html`<span data-sign=${sign} ?data-lit=${lit.includes(name)}></span>`)}
  </div>`;
}

export function calculatorKeys(keys: OnScreenKeys): TemplateResult {
  const slot = (key: string, row: number, column: number): TemplateResult => {
    const [left, right] = SHIFTED[row][column].split('|');
    const letter = LETTER_KEYS.indexOf(key);
    const face = html`${FACES[key] ?? key}${letter < 0 ? '' : html`<i data-letter=${String.fromCharCode(0x41 + letter)}></i>`}`;
    const kind = /^[\d.]$/.test(key) ? 'digit' : /^(up|down|left|right)$/.test(key) ? 'arrow' : '';
    return html`<div class="slot">
      <small aria-hidden="true"><b>${left}</b>${right && html`<u>${right}</u>`}</small
      >${keys.button(key, face, kind, false, /[a-z]/i.test(FACES[key] ?? ''))}
    </div>`;
  };
  return html`<div class="keypad" role="group" aria-label="Calculator keys">
    ${KEY_ROWS.map((names, row) => html`<div class="row">${names.map((key, column) => slot(key, row, column))}</div>`)}
  </div>`;
}

export const calculatorStyles = css`
  .calculator {
    margin: 12px auto;
    width: min(100% - 16px, 440px);
    padding: 10px 12px 16px;
    border-radius: 18px 18px 32px 32px;
    background: linear-gradient(90deg, #a9bdd3, #c5d5e6 12%, #c5d5e6 88%, #a9bdd3);
    box-shadow: 0 6px 24px #0008;
    color: #14202e;
    container-type: inline-size;
  }
  .calculator:not(:has(.keypad)) {
    width: min(100% - 16px, var(--tallest) * 1.6);
    border-radius: 18px;
  }
  .calculator::before {
    content: '49G';
    display: block;
    padding: 0 6px 6px;
    font: italic 700 14px/1 system-ui;
    text-align: right;
  }
  .calculator .screen {
    width: auto;
    padding: 2px 2cqw 2cqw;
    border: 6px solid #1b2533;
    border-radius: 10px;
    background: #c4d0b4;
  }
  .annunciators {
    display: flex;
    justify-content: space-around;
    font-size: 3cqw;
    line-height: 1.4;
  }
  .annunciators span::before {
    content: attr(data-sign);
    opacity: 0.08;
  }
  .annunciators [data-lit]::before {
    opacity: 1;
  }
  .row {
    display: grid;
    grid-auto-flow: column;
    grid-auto-columns: minmax(0, 1fr);
    gap: 0 1.6cqw;
  }
  .row:nth-child(2) {
    grid-template-columns: repeat(6, minmax(0, 1fr));
  }
  .slot:has([data-key='up']) {
    grid-column: 5;
  }
  .slot small {
    display: flex;
    justify-content: space-evenly;
    height: 14px;
    font: 700 2.05cqw/16px system-ui;
    letter-spacing: -0.03em;
    white-space: nowrap;
  }
  .slot b {
    color: #12357f;
  }
  .slot u {
    color: #85101c;
    text-decoration: none;
  }
  .slot .key {
    position: relative;
    width: 100%;
    height: 30px;
    min-height: 0;
    border-radius: 7px 7px 10px 10px;
    background: #2c3a4e;
    box-shadow: 0 2px 0 #0e1620;
    color: #fff;
    font: 600 3.1cqw system-ui;
  }
  .slot .key i::after {
    content: attr(data-letter) / '';
    position: absolute;
    right: 4px;
    bottom: 1px;
    color: #9be3c4;
    font: 700 2.2cqw system-ui;
  }
  .slot .digit,
  .slot .arrow {
    background: #f1f4f8;
    box-shadow: 0 2px 0 #6c7d92;
    color: #14202e;
    font-size: 4cqw;
  }
  .slot .arrow {
    border-radius: 16px;
    font-size: 3cqw;
  }
  .slot [data-key='ALPHA'] {
    background: #14694a;
  }
  .slot [data-key='left-shift'] {
    background: #1f4fb5;
    font-size: 4.5cqw;
  }
  .slot [data-key='right-shift'] {
    background: #b3202f;
    font-size: 4.5cqw;
  }
  .slot .key.down {
    translate: 0 2px;
    box-shadow: none;
    filter: brightness(0.85);
  }
`;
