import { css } from 'lit';

/** Shared by the player and the debugger. */
export const controlStyles = css`
  * {
    box-sizing: border-box;
  }
  button,
  .button,
  select,
  input:not([type]) {
    min-height: 32px;
    padding: 0 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
    color: inherit;
    font: inherit;
  }
  button,
  .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    cursor: pointer;
  }
  button:disabled {
    cursor: default;
    opacity: 0.5;
  }
  select {
    padding: 0 2px;
  }
  input {
    accent-color: var(--accent);
  }
  .button input {
    position: absolute;
    width: 1px;
    opacity: 0;
  }
  :focus-visible,
  .button:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  svg {
    width: 20px;
    height: 20px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.9;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }
`;

export const playerStyles = css`
  :host {
    display: block;
    color-scheme: light dark;
    --surface: light-dark(#f3f1ec, #1c1f26);
    --raised: light-dark(#fff, #292d37);
    --line: light-dark(#d6d2c8, #3b414e);
    --ink: light-dark(#22242a, #e8e9ed);
    --faint: light-dark(#5d6068, #a6abb7);
    --accent: light-dark(#a8430a, #ffb163);
    --on-accent: light-dark(#fff, #221302);
    --bad: light-dark(#a61b29, #ff9aa2);
    --tallest: max(240px, 100svh - 220px);
  }
  :host([hidden]) {
    display: none;
  }
  .player {
    container-type: inline-size;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--surface);
    color: var(--ink);
    font:
      14px/1.45 system-ui,
      sans-serif;
  }
  .player:fullscreen {
    --tallest: calc(100svh - 56px);
    overflow-y: auto;
    border: 0;
    border-radius: 0;
  }
  .player:has(.panel, .notice pre) {
    --tallest: max(200px, 100svh - 360px);
  }
  .player:has(.typewriter) {
    --tallest: max(200px, 100svh - 420px);
  }
  .player:has(tercet-debugger) {
    --tallest: max(200px, 100svh - 600px);
  }
  .stage {
    position: relative;
    display: flow-root;
    padding: 4px;
    background: #0b0c0f;
  }
  .stage:has(.calculator) {
    background: light-dark(#dcd8cf, #101217);
  }
  .screen {
    width: min(100%, var(--tallest) * var(--aspect));
    margin: auto;
  }
  .screen:focus-visible {
    outline: 1px solid var(--faint);
    outline-offset: 2px;
  }
  canvas {
    display: block;
    width: 100%;
    aspect-ratio: var(--aspect);
    image-rendering: pixelated;
  }
  canvas.smooth {
    image-rendering: auto;
  }
  .mouse canvas {
    cursor: crosshair;
    touch-action: none;
    -webkit-touch-callout: none;
    user-select: none;
  }
  .status,
  .notice,
  .panel {
    padding: 8px 12px;
    border-top: 1px solid var(--line);
  }
  .status,
  .panel p {
    margin: 0;
    color: var(--faint);
    overflow-wrap: anywhere;
  }
  .status:empty {
    display: none;
  }
  .notice {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    border: 0;
    align-items: center;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  .notice.error > span {
    color: var(--bad);
  }
  .notice pre,
  .notice .actions {
    grid-column: 1 / -1;
    margin: 0;
    overflow-x: auto;
  }
  .panel {
    display: grid;
    gap: 8px;
    padding-block: 12px;
  }
  .panel strong {
    width: 3.5em;
  }
  .link {
    width: 100%;
  }
  .empty {
    margin: 0;
    padding: 48px 12px;
    color: var(--faint);
    text-align: center;
  }
`;
