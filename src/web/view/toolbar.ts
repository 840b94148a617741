import { css, html, nothing, type TemplateResult } from 'lit';
import type { MouseButton } from '../../../emu/core/input.ts';
import type { Deck, Loaded } from '../play/deck.ts';
import { icon, type IconName } from './icons.ts';

export const REWIND_KEY = 'F9';
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const TIMELINE_STEPS_A_SECOND = 10;

export type Panel = 'share' | 'saves' | 'debug';

/** What the toolbar needs of the element that it is in. */
export interface Chrome {
  panel: Panel | undefined;
  showsKeys: boolean;
  readonly isFullscreen: boolean;
  toggleFullscreen(): void;
  focusScreen(): void;
  requestUpdate(): void;
}

export function toolbar(deck: Deck, loaded: Loaded, chrome: Chrome): TemplateResult {
  const { transport, session } = loaded;
  const isMoving = transport.mode === 'playing';
  const button = (name: IconName, label: string, act: () => void, pressed?: boolean): TemplateResult => {
    const click = (event: MouseEvent): void => {
      act();
      // After a click, the keys should go on reaching the guest. Someone who is tabbing keeps their place.
      if (event.detail > 0) chrome.focusScreen();
      chrome.requestUpdate();
    };
    return html`<button aria-label=${label} title=${label} aria-pressed=${pressed ?? nothing} @click=${click}>
      ${icon(name)}
    </button>`;
  };
  const panel = (name: Panel, label: string): TemplateResult =>
    button(name, label, () => (chrome.panel = chrome.panel === name ? undefined : name), chrome.panel === name);
  const { speaker, pointer } = deck;
  const toggleCapture = (): void => void ((pointer.wantsCapture = !pointer.wantsCapture) && pointer.capture());
  const togglePlay = (): void =>
    void (isMoving ? transport.pause() : transport.mode === 'ended' ? deck.restart() : transport.play());
  const hasMouse = session.setup.type.mouseButtons !== undefined;

  return html`<div class="toolbar" role="group" aria-label="Player controls">
    <div class="time">
      ${button(isMoving ? 'pause' : 'play', isMoving ? 'Pause' : 'Play', togglePlay)} ${rewindButton(loaded, chrome)}
      ${button('restart', 'Restart', () => void deck.restart())} ${timeline(loaded)}
      <select aria-label="Speed" title="Speed" @change=${(event: Event) => (transport.speed = Number(valueOf(event)))}>
        ${SPEEDS.map((speed) => html`<option value=${speed} .selected=${speed === transport.speed}>${speed}×</option>`)}
      </select>
    </div>
    <div class="tools">
      ${button(speaker.volume ? 'sound' : 'muted', 'Mute', () => speaker.mute(speaker.volume > 0), !speaker.volume)}
      <input
        class="volume"
        type="range"
        aria-label="Volume"
        max="1"
        step="0.05"
        .value=${String(speaker.volume)}
        @input=${(event: Event) => ((speaker.volume = Number(valueOf(event))), chrome.requestUpdate())}
      />
      ${hasMouse ? mainButtonChoice(deck, loaded) : nothing}
      <span class="gap"></span>
      <span class="fine"
        >${hasMouse ? button('capture', 'Capture the mouse', toggleCapture, pointer.wantsCapture) : nothing}</span
      >
      ${button('keyboard', 'On-screen keys', () => (chrome.showsKeys = !chrome.showsKeys), chrome.showsKeys)}
      ${panel('saves', 'Saved states and files')} ${panel('share', 'Capture and share')} ${panel('debug', 'Debugger')}
      ${document.fullscreenEnabled ? button('fullscreen', 'Full screen', () => chrome.toggleFullscreen(), chrome.isFullscreen) : nothing}
    </div>
  </div>`;
}

function rewindButton({ transport }: Loaded, chrome: Chrome): TemplateResult {
  const label = `Hold to rewind (${REWIND_KEY})`;
  const stop = (): void => void (transport.mode === 'rewinding' && transport.play());
  const isActivation = (event: KeyboardEvent): boolean => event.key === ' ' || event.key === 'Enter';
  return html`<button
    class="key"
    aria-label=${label}
    title=${label}
    @pointerdown=${() => transport.rewind()}
    @pointerup=${() => (stop(), chrome.focusScreen())}
    @pointerleave=${stop}
    @blur=${stop}
    @contextmenu=${(event: Event) => event.preventDefault()}
    @keydown=${(event: KeyboardEvent) => isActivation(event) && !event.repeat && transport.rewind()}
    @keyup=${stop}
  >
    ${icon('rewind')}
  </button>`;
}

function timeline({ transport, session }: Loaded): TemplateResult {
  const { start } = session.timeline;
  const step = session.setup.clockHz / TIMELINE_STEPS_A_SECOND;
  const stepsTo = (cycle: number): number => Math.ceil((cycle - start) / step);
  const seconds = Math.floor((session.cycles - start) / session.setup.clockHz);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const place = session.cycles >= transport.end ? stepsTo(transport.end) : Math.round((session.cycles - start) / step);
  return html`<input
      class="timeline"
      type="range"
      aria-label="Timeline"
      aria-valuetext=${clock}
      max=${stepsTo(transport.end)}
      .value=${String(place)}
      @pointerdown=${() => transport.pause()}
      @input=${(event: Event) => transport.seek(Math.min(transport.end, Math.round(start + Number(valueOf(event)) * step)))}
    /><span class="clock">${clock}</span>`;
}

/** For trackpads and touch screens, which have only one button. */
function mainButtonChoice({ pointer }: Deck, { session }: Loaded): TemplateResult {
  const ownNames = Object.entries(session.setup.type.mouseButtons!);
  const option = (button: MouseButton): TemplateResult => {
    const name = ownNames.find(([, same]) => same === button)?.[0] ?? button;
    return html`<option value=${button} .selected=${button === pointer.mainButton}>Tap: ${name}</option>`;
  };
  const label = 'The button that a tap or click gives';
  return html`<select
    aria-label=${label}
    title=${label}
    @change=${(event: Event) => (pointer.mainButton = valueOf(event) as MouseButton)}
  >
    ${(['left', 'middle', 'right'] as const).map(option)}
  </select>`;
}

export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement).value;
}

export const toolbarStyles = css`
  .toolbar {
    display: flex;
    flex-wrap: wrap;
    gap: 0 8px;
    padding: 4px 6px;
  }
  .toolbar > div {
    display: flex;
    align-items: center;
    gap: 2px;
    min-width: 0;
  }
  .time {
    flex: 99 1 330px;
  }
  .tools {
    flex: 1 1 auto;
  }
  .toolbar button {
    flex: 0 1 38px;
    width: 38px;
    min-width: 28px;
    height: 38px;
    padding: 0;
    border-color: transparent;
    background: none;
  }
  .toolbar button:hover {
    background: var(--line);
  }
  .toolbar [aria-pressed='true'] {
    color: var(--accent);
    background: var(--raised);
    border-color: var(--line);
  }
  .timeline,
  .gap {
    flex: 1;
    min-width: 0;
  }
  .volume {
    width: 64px;
  }
  .fine {
    display: contents;
  }
  .clock {
    padding: 0 6px;
    color: var(--faint);
    font-variant-numeric: tabular-nums;
  }
  @container (max-width: 440px) {
    .volume {
      display: none;
    }
  }
  @media (hover: none) {
    .fine,
    .volume {
      display: none;
    }
  }
`;
