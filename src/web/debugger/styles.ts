import { css } from 'lit';

export const debuggerStyles = css`
  :host {
    display: grid;
    gap: 10px;
    padding: 12px;
    border-top: 1px solid var(--line);
  }
  .panes {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr));
    gap: 10px;
  }
  section {
    min-width: 0;
  }
  strong {
    display: block;
    margin-bottom: 2px;
    color: var(--faint);
    font-size: 12px;
  }
  p {
    margin: 0;
    color: var(--faint);
  }
  .box {
    height: 150px;
    overflow: auto;
    padding: 5px 8px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
    font:
      12px/17px ui-monospace,
      'DejaVu Sans Mono',
      monospace;
    white-space: pre;
  }
  .code,
  .registers {
    height: auto;
    min-height: 228px;
  }
  .code button {
    display: block;
    min-width: 100%;
    min-height: 24px;
    padding: 0 4px;
    border: 0;
    border-radius: 3px;
    background: none;
    text-align: left;
    white-space: pre;
  }
  .code button::before {
    content: '●';
    margin-right: 6px;
    color: transparent;
  }
  .code [aria-pressed='true']::before {
    color: var(--bad);
  }
  .code [aria-current] {
    background: color-mix(in srgb, var(--accent) 22%, transparent);
  }
  .registers {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    gap: 3px 14px;
  }
  .flags {
    width: 100%;
    white-space: normal;
  }
  mark {
    border-radius: 3px;
    background: var(--accent);
    color: var(--on-accent);
  }
  input:not([type]) {
    width: 9em;
    font-family: ui-monospace, monospace;
  }
`;
