import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { InputError } from '../../../emu/core/errors.ts';
import { hex } from '../../../emu/core/hex.ts';
import type { Stop } from '../../api.ts';
import type { Loaded } from '../play/deck.ts';
import { controlStyles } from '../view/styles.ts';
import { valueOf } from '../view/toolbar.ts';
import { Inspector } from './inspector.ts';
import { listAround } from './listing.ts';
import { debuggerStyles } from './styles.ts';

const CODE_ROWS = 9;
const ROWS_BEFORE = 3;
const MEMORY_ROWS = 8;
const REFRESH_WHILE_RUNNING_MS = 200;

/** `<tercet-debugger>`: the same for every machine, since it sees only what all of them offer. */
class DebuggerElement extends LitElement {
  static override styles = [controlStyles, debuggerStyles];
  static override properties = { loaded: { attribute: false }, moment: { attribute: false } };

  declare loaded: Loaded;
  /** A new object whenever the player has changed. */
  declare moment: { stop: Stop | undefined };
  private inspector: Inspector | undefined;
  private addressText = '';
  private address = 0;
  private message = '';
  private lastShown = 0;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.inspector?.close();
    this.inspector = undefined;
  }

  protected override shouldUpdate(changed: Map<PropertyKey, unknown>): boolean {
    const { mode } = this.loaded.transport;
    const isRoutine = this.hasUpdated && changed.size === 1 && changed.has('moment');
    return (
      mode !== 'busy' &&
      !(isRoutine && mode === 'playing' && performance.now() - this.lastShown < REFRESH_WHILE_RUNNING_MS)
    );
  }

  protected override willUpdate(): void {
    this.lastShown = performance.now();
    if (this.inspector?.loaded !== this.loaded) {
      this.inspector?.close();
      this.inspector = new Inspector(this.loaded);
      this.address = this.loaded.session.address;
      this.addressText = hex(this.address);
    }
    this.inspector.refresh();
  }

  protected override render(): TemplateResult {
    const inspector = this.inspector!;
    const { session, transport } = this.loaded;
    const isRunning = transport.mode === 'playing';
    const { stop } = this.moment;
    const why = !isRunning && (stop === 'breakpoint' || stop === 'watchpoint') ? ` Stopped at a ${stop}.` : '';
    const pane = (title: string, kind: string, content: unknown): TemplateResult =>
      html`<section>
        <strong>${title}</strong>
        <div class="box ${kind}" role="group" aria-label=${title} tabindex="0">${content}</div>
      </section>`;
    const calls = inspector.callLog.map((call) => call.text).join('\n');
    return html`<div class="actions">
        ${this.action(isRunning ? 'Break' : 'Continue', () => (isRunning ? transport.pause() : inspector.resume()))}
        ${this.action('Step', () => inspector.step())} ${this.action('Step over', () => inspector.stepOver())}
        ${this.action('Next frame', () => inspector.step({ frames: 1 }))}
        ${this.action('Step back', () => inspector.stepBack())}
        <p>Frame ${session.frames}, cycle ${session.cycles}, instruction ${session.instructions}.${why}</p>
      </div>
      <div class="panes">
        ${pane('Code (a click sets a breakpoint)', 'code', this.code())}
        ${pane('Registers', 'registers', this.registers())} ${pane('Memory', 'memory', this.memory())}
        ${pane('System calls, latest first', 'calls', calls || 'None since the debugger opened.')}
      </div>
      ${this.addressTools()}`;
  }

  private code(): TemplateResult[] {
    const inspector = this.inspector!;
    const { processor } = this.loaded.session;
    return listAround(processor, processor.location, ROWS_BEFORE, CODE_ROWS).map(({ location, bytes, text }) => {
      const address = processor.addressOf(location);
      const line = `${processor.formatLocation(location)}  ${bytes.padEnd(12)} ${text}`;
      return html`<button
        aria-current=${location === processor.location ? 'step' : nothing}
        aria-pressed=${inspector.breakpoints.some((point) => point.address === address)}
        @click=${() => this.attempt(() => inspector.toggle('breakpoints', address))}
        .textContent=${line}
      ></button>`;
    });
  }

  private registers(): unknown[] {
    const { registers, previous } = this.inspector!;
    const marked = (text: string, changed: boolean): unknown => (changed ? html`<mark>${text}</mark>` : text);
    const { registerInfo } = this.loaded.session.processor;
    const values = registerInfo.map(
      ({ name }) =>
        html`<span>${name.padStart(3)}=${marked(registers[name], registers[name] !== previous[name])}</span>`,
    );
    const flags = registerInfo.flatMap(({ name, flags = {} }) =>
      Object.entries(flags)
        .reverse()
        .map(([bit, flag]) => {
          const [now, before] = [registers, previous].map((set) => (parseInt(set[name], 16) >>> Number(bit)) & 1);
          return html`${flag}=${marked(String(now), now !== before)} `;
        }),
    );
    return [values, html`<span class="flags">${flags}</span>`];
  }

  private memory(): string {
    const { memory } = this.loaded.session.emulation.machine;
    const isBytes = memory.cellBits === 8;
    const perRow = isBytes ? 8 : 32;
    const rows = Array.from({ length: MEMORY_ROWS }, (_, row) => this.address + row * perRow);
    const showRow = (start: number): string => {
      const cells = Array.from({ length: Math.min(perRow, memory.size - start) }, (_, at) => memory.peek(start + at));
      const digits = cells.map((cell) => hex(cell, memory.cellBits / 4)).join('');
      const text = isBytes ? String.fromCharCode(...cells).replace(/[^ -~]/g, '·') : '';
      return `${this.label(start)}  ${digits.replace(isBytes ? /../g : /.{8}/g, '$& ')} ${text}`;
    };
    return rows
      .filter((start) => start < memory.size)
      .map(showRow)
      .join('\n');
  }

  private addressTools(): TemplateResult {
    const inspector = this.inspector!;
    const withAddress = (act: (address: number) => void | Promise<void>) => (): void | Promise<void> =>
      act((this.address = inspector.resolve(this.addressText)));
    const runBack = async (address: number): Promise<void> => {
      if (!(await inspector.runBackToWrite(address))) this.message = 'Nothing has written there.';
    };
    const chip = (kind: 'breakpoints' | 'watchpoints', address: number): TemplateResult =>
      this.action(`Remove ${kind.slice(0, -1)} ${this.label(address)}`, () => inspector.toggle(kind, address));
    return html`<div class="actions">
      <input
        aria-label="Address"
        spellcheck="false"
        .value=${this.addressText}
        @input=${(event: Event) => (this.addressText = valueOf(event))}
        @change=${() => this.attempt(withAddress(() => {}))}
      />
      ${this.action(
        'Break here',
        withAddress((address) => inspector.toggle('breakpoints', address)),
      )}
      ${this.action(
        'Watch writes',
        withAddress((address) => inspector.toggle('watchpoints', address)),
      )}
      ${this.action('Run back to last write', withAddress(runBack))}
      ${inspector.breakpoints.map(({ address }) => chip('breakpoints', address))}
      ${[...this.loaded.session.probes.watchpoints].map(({ address }) => chip('watchpoints', address))}
      <p role="status">${this.message}</p>
    </div>`;
  }

  private label(address: number): string {
    return hex(address, hex(this.loaded.session.emulation.machine.memory.size - 1).length);
  }

  private action(label: string, act: () => void | Promise<void>): TemplateResult {
    return html`<button @click=${() => this.attempt(act)}>${label}</button>`;
  }

  private async attempt(act: () => void | Promise<void>): Promise<void> {
    this.message = '';
    try {
      await act();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.message = error.message;
    }
    this.requestUpdate();
  }
}

if (!customElements.get('tercet-debugger')) customElements.define('tercet-debugger', DebuggerElement);
